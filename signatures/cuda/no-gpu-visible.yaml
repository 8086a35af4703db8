schema_version: 1
id: no-gpu-visible
title: The process sees no GPU
category: environment
requires:
  - event:
      kind: [exception, abort]
      message:
        - 'No (?:CUDA|HIP) GPUs are available'
        - 'Found no NVIDIA driver on your system'
        - 'no (?:CUDA|ROCm)-capable device is detected'
        - 'lib(?:cuda|nvidia-ml)\.so(?:\.1)?: cannot open shared object file'
        - 'NVML Shared Library Not Found'
        - 'Failed to infer device type'
        - 'No accelerator \(CUDA, XPU'
mechanism: >-
  The driver's libraries or devices are out of reach: a container started without GPUs, an empty
  CUDA_VISIBLE_DEVICES (Ray sets it so for tasks that ask for no GPU), a missing driver, or a build for
  another platform.
restart: fails
workarounds:
  - action: >-
      Give the process a GPU: `docker run --gpus all`, a GPU request in Kubernetes or Slurm, or num_gpus in
      Ray.
    status: untested
next_steps:
  - >-
    Run `nvidia-smi` and `echo $CUDA_VISIBLE_DEVICES` where the server runs. With debug logging, vLLM says
    why it rejected each platform.
sources:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      RuntimeError: No CUDA GPUs are available
    - |
      ImportError: libcuda.so.1: cannot open shared object file: No such file or directory
  misses:
    - |
      ImportError: libcudart.so.12: cannot open shared object file: No such file or directory
