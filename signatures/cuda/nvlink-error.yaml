schema_version: 1
id: nvlink-error
title: Uncorrectable NVLink error
category: gpu-hardware
outcome: crash
requires:
  - event:
      kind: [exception, abort, error, message]
      message:
        - 'uncorrectable NVLink error detected'
        - 'Invalid access of peer GPU memory over nvlink or a hardware error'
mechanism: >-
  A transfer between GPUs failed. It is usually the link or a switch, though a peer that died or freed the
  memory gives the second wording too.
restart: drain
next_steps:
  - >-
    Save `dmesg -T` (Xid 74, 94, 144 to 150, SXid) and `nvidia-smi nvlink -e`. Without an Xid, look first
    for a rank that failed earlier.
sources:
  - https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
examples:
  matches:
    - |
      RuntimeError: CUDA error: uncorrectable NVLink error detected during the execution
  misses:
    - |
      RuntimeError: CUDA error: peer access is not supported between these two devices
