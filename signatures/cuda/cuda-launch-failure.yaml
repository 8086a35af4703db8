schema_version: 1
id: cuda-launch-failure
title: A GPU kernel failed while running
category: gpu-fault
role: detection
requires:
  - event:
      kind: [exception, abort, error, message]
      message:
        - 'unspecified launch failure'
        - 'CUDA_ERROR_LAUNCH_FAILED'
mechanism: >-
  A kernel trapped or met a device exception that has no code of its own. The error sticks and is reported
  at a later call. The kernel log's Xid tells a software fault (13, 31, 43) from a failing GPU.
restart: recurs
next_steps:
  - >-
    Save the kernel log with `dmesg -T > dmesg.txt` and analyze it with this log. Suspect the GPU only if
    the same one fails across restarts.
sources:
  - https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
examples:
  matches:
    - |
      torch.AcceleratorError: CUDA error: unspecified launch failure
  misses:
    - |
      RuntimeError: CUDA error: too many resources requested for launch
