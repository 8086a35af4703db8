schema_version: 1
id: cpu-only-build
title: This PyTorch was built without GPU support
category: environment
requires:
  - event:
      message:
        - 'Torch not compiled with CUDA enabled'
        - 'libtorch_cuda\.so: cannot open shared object file'
mechanism: >-
  A CPU build of PyTorch replaced the GPU one. It is what a plain install brings on some platforms, such as
  ARM and Windows.
restart: fails
workarounds:
  - action: Reinstall the PyTorch version that the engine pins, in its CUDA variant.
    status: untested
examples:
  matches:
    - |
      AssertionError: Torch not compiled with CUDA enabled
  misses:
    - |
      RuntimeError: No CUDA GPUs are available
