schema_version: 1
id: rocm-gpu-hang
title: An AMD GPU hung and was reset
category: gpu-fault
outcome: crash
requires:
  - event:
      message: 'HW Exception by GPU node-\d+.{0,80}GPU Hang'
mechanism: >-
  A queue stopped making progress and the driver reset the GPU, which aborts every process on it. A kernel
  that never ends and a failing GPU look alike here.
restart: recurs
next_steps:
  - >-
    Save `dmesg -T` for the amdgpu lines. Suspect the hardware only if it is the same GPU each time, with
    any workload.
examples:
  matches:
    - |
      HW Exception by GPU node-2 (Agent handle: 0x55d0c1a2b3c0) reason :GPU Hang
  misses:
    - |
      Memory access fault by GPU node-2 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
