schema_version: 1
id: gpu-too-old-for-kernel
title: This GPU is too old for the chosen kernels
category: environment
requires:
  - event:
      kind: [exception, abort]
      message:
        - 'is not supported for the current GPU\. Minimum capability'
        - 'Quantization scheme is not supported for.{0,20}the current GPU'
        - 'FlashAttention only supports Ampere GPUs or newer'
        - 'Sinks are only supported in FlashAttention 3'
mechanism: >-
  The checkpoint's quantisation, or the attention backend, has kernels only for newer GPU generations.
restart: fails
workarounds:
  - action: >-
      For a quantisation method, serve a checkpoint in a format that this GPU supports. For attention,
      choose the Triton backend.
    status: untested
examples:
  matches:
    - |
      ValueError: The quantization method awq is not supported for the current GPU. Minimum capability: 75. Current capability: 70.
  misses:
    - |
      ValueError: Unknown quantization method: exl2.
