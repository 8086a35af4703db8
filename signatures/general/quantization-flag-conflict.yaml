schema_version: 1
id: quantization-flag-conflict
title: --quantization contradicts the checkpoint
category: configuration
requires:
  - event:
      message: 'Quantization method specified in the model config \(.{0,60}\) does not match'
mechanism: >-
  A quantised checkpoint declares its method in config.json, and the engine picks the kernels from that. The
  flag is only for choosing another compatible one.
restart: fails
workarounds:
  - action: Drop --quantization.
    engines: [vllm, sglang]
    unset: [quantization]
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/1792
examples:
  matches:
    - |
      ValueError: Quantization method specified in the model config (compressed-tensors) does not match the quantization method specified in the `quantization` argument (awq).
  misses:
    - |
      ValueError: Unknown quantization method: exl2.
