schema_version: 1
id: cuda-misaligned-address
title: Misaligned GPU memory access
category: gpu-fault
role: detection
requires:
  - event:
      kind: [exception, abort, error, message, gpu-fault]
      message:
        - '(?:error|Error|failure)\b.{0,160}misaligned address'
        - 'CUDA_ERROR_MISALIGNED_ADDRESS'
        - '(?:Warp|Lane) Misaligned Address'
        - 'CUDBG_EXCEPTION_\w*MISALIGNED_ADDRESS'
mechanism: >-
  A vectorised kernel got a pointer or stride that is not a multiple of its load width, usually from an
  unusual shape or a sliced tensor. The error sticks and is reported at a later call.
restart: recurs
next_steps:
  - >-
    Rerun without CUDA graphs and with CUDA_LAUNCH_BLOCKING=1 to find the kernel, then try another backend
    for that layer.
examples:
  matches:
    - |
      RuntimeError: CUDA error: misaligned address
  misses:
    - |
      RuntimeError: attn_bias is not correctly aligned (strideM)
