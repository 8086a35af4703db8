schema_version: 1
id: cuda-illegal-instruction
title: Illegal instruction in a GPU kernel
category: gpu-fault
role: detection
requires:
  - event:
      kind: [exception, abort, error, message, gpu-fault]
      message:
        - 'illegal instruction was encountered'
        - 'CUDA_ERROR_ILLEGAL_INSTRUCTION'
        - 'Warp Illegal Instruction'
        - 'CUDBG_EXCEPTION_WARP_ILLEGAL_INSTRUCTION'
mechanism: >-
  The GPU, not the CPU, refused an instruction: a kernel built for another GPU generation, or a tensor-core
  or bulk-copy instruction with invalid operands. The error sticks and is reported at a later call.
restart: recurs
next_steps:
  - >-
    Rerun without CUDA graphs and with CUDA_LAUNCH_BLOCKING=1 to find the kernel, and check that its library
    supports this GPU.
examples:
  matches:
    - |
      RuntimeError: CUDA error: an illegal instruction was encountered
  misses:
    - |
      Illegal instruction (core dumped)
