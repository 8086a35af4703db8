schema_version: 1
id: driver-too-old
title: The NVIDIA driver is older than this build's CUDA
category: environment
requires:
  - event:
      message:
        - 'provided PTX was compiled with an unsupported toolchain'
        - 'The NVIDIA driver on your system is too old'
        - 'CUDA driver version is insufficient for CUDA runtime version'
        - 'Triton Error \[CUDA\]: device kernel image is invalid'
mechanism: >-
  The wheel or image was built with a newer CUDA than the driver knows, so the driver cannot run or compile
  its kernels.
restart: fails
workarounds:
  - action: Set VLLM_ENABLE_CUDA_COMPATIBILITY=1, to load the cuda-compat libraries.
    engines: [vllm]
    set: {env.VLLM_ENABLE_CUDA_COMPATIBILITY: 1}
    status: confirmed
    cost: >-
      Only on data-centre and some professional GPUs. Outside Docker, also install cuda-compat and set
      VLLM_CUDA_COMPATIBILITY_PATH.
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - action: Upgrade the driver, or install a build for the CUDA version that `nvidia-smi` shows.
    status: untested
examples:
  matches:
    - |
      RuntimeError: CUDA error: the provided PTX was compiled with an unsupported toolchain.
  misses:
    - |
      RuntimeError: CUDA error: no kernel image is available for execution on the device
