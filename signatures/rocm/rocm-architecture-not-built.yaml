schema_version: 1
id: rocm-architecture-not-built
title: The build has no kernels for this AMD GPU
category: environment
requires:
  - event:
      message:
        - 'HIP error: (?:[Ii]nvalid device function|no kernel image is available)'
        - 'hipErrorNoBinaryForGpu'
        - 'rocBLAS error: Cannot read .{0,200}TensileLibrary'
mechanism: PyTorch or the engine was compiled for other gfx targets than this GPU's.
restart: fails
workarounds:
  - action: >-
      Use a build for the target that `rocminfo` shows, or build from source with it in PYTORCH_ROCM_ARCH.
    status: untested
  - action: >-
      On a Radeon GPU close to a supported target, set HSA_OVERRIDE_GFX_VERSION to that target (11.0.0 for
      gfx1151).
    status: confirmed
    cost: Kernels for another target may misbehave.
    source: https://github.com/pytorch/pytorch/issues/164346
sources:
  - https://github.com/vllm-project/vllm/issues/17170
examples:
  matches:
    - |
      RuntimeError: HIP error: invalid device function
  misses:
    - |
      RuntimeError: HIP error: invalid device ordinal
