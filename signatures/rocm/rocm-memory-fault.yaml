schema_version: 1
id: rocm-memory-fault
title: Illegal memory access on an AMD GPU
category: gpu-fault
outcome: crash
requires:
  - event:
      message:
        - 'Memory access fault by GPU node-'
        - 'HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION'
        - 'HSA_STATUS_ERROR_MEMORY_FAULT'
mechanism: >-
  A kernel touched an unmapped address, and the ROCm runtime aborts the process with no traceback. The node
  number counts HSA agents, CPUs included: it is not a rank.
restart: recurs
workarounds:
  - action: Add --enforce-eager to run without graphs.
    engines: [vllm]
    set: {enforce_eager: true}
    status: untested
    cost: Slower decoding. It helps only if the fault depends on graphs.
  - action: Add --disable-cuda-graph.
    engines: [sglang]
    set: {disable_cuda_graph: true}
    status: untested
    cost: Slower decoding. It helps only if the fault depends on graphs.
next_steps:
  - >-
    Rerun without graphs and with AMD_SERIALIZE_KERNEL=3 and PYTHONFAULTHANDLER=1, so that the abort shows
    the call that launched the kernel.
examples:
  matches:
    - |
      Memory access fault by GPU node-3 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
  misses:
    - |
      RuntimeError: HIP error: invalid device function
