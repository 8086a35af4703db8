schema_version: 1
id: no-kernel-image
title: The build has no kernels for this GPU
category: environment
requires:
  - event:
      message:
        - 'no kernel image is available for execution'
        - 'CUDA error: invalid device function'
        - 'CUDA_ERROR_NO_BINARY_FOR_GPU'
mechanism: >-
  PyTorch or an extension was compiled for other compute capabilities. The GPU is newer than the wheel
  (sm_120 needs a build for CUDA 12.8 or later) or older than its minimum.
restart: fails
workarounds:
  - action: >-
      Install wheels or an image built for this GPU, or build from source with its capability in
      TORCH_CUDA_ARCH_LIST.
    status: untested
next_steps:
  - >-
    Compare `nvidia-smi --query-gpu=compute_cap --format=csv` with `torch.cuda.get_arch_list()`. If PyTorch
    has it, the extension in the traceback does not.
sources:
  - https://github.com/vllm-project/vllm/issues/16901
  - https://github.com/vllm-project/vllm/issues/18835
examples:
  matches:
    - |
      RuntimeError: CUDA error: no kernel image is available for execution on the device
  misses:
    - |
      RuntimeError: HIP error: invalid device function
