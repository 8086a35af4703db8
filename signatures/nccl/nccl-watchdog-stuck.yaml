schema_version: 1
id: nccl-watchdog-stuck
title: PyTorch's NCCL watchdog itself stopped
category: hang
role: detection
outcome: hang
requires:
  - event:
      message: 'ProcessGroupNCCL''s watchdog got stuck for'
mechanism: >-
  The watchdog thread made no progress, because a CUDA or NCCL call blocked it or another thread kept the
  GIL. The heartbeat monitor then aborts the process.
restart: helps
workarounds:
  - action: If a long pause is expected, as in compilation, raise TORCH_NCCL_HEARTBEAT_TIMEOUT_SEC.
    status: untested
    cost: A true hang is noticed later.
examples:
  matches:
    - |
      [rank0]:[F312 10:12:11.120034551 ProcessGroupNCCL.cpp:1554] [PG ID 0 PG GUID 0 Rank 0] ProcessGroupNCCL's watchdog got stuck for 480 seconds without making progress in monitoring enqueued collectives.
  misses:
    - |
      [rank0]:[W312 10:12:11.120034551 ProcessGroupNCCL.cpp:1496] Warning: WARNING: destroy_process_group() was not called before program exit
