schema_version: 1
id: gpu-busy
title: The GPU is busy or unavailable
category: environment
leftover: true
requires:
  - event:
      message:
        - 'device\(s\) is/are busy or unavailable'
        - 'all CUDA-capable devices are busy or unavailable'
mechanism: >-
  The GPU refuses a new context. It is in exclusive-process mode and another process holds it, or it is
  waiting for a reset after a fault.
restart: fails
next_steps:
  - Check `nvidia-smi -q -d COMPUTE,PIDS` for the compute mode and the holder, and `dmesg -T` for an Xid.
examples:
  matches:
    - |
      RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable
  misses:
    - |
      RuntimeError: No CUDA GPUs are available
