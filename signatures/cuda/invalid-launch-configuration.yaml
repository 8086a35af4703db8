schema_version: 1
id: invalid-launch-configuration
title: A kernel was launched with an impossible grid
category: gpu-runtime
requires:
  - event:
      message: '(?:error|error code|Error):? invalid configuration argument'
mechanism: >-
  The grid or block size is zero or beyond the limit. In a server that is usually an empty batch, such as an
  idle rank under DP attention, or a batch so large that a grid dimension overflows.
restart: recurs
next_steps:
  - >-
    Note the batch size and token count in the last status line, and report them with the kernel in the
    traceback.
examples:
  matches:
    - |
      RuntimeError: CUDA error: invalid configuration argument
  misses:
    - |
      RuntimeError: CUDA error: invalid argument
