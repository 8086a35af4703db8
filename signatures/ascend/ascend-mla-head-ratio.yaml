schema_version: 1
id: ascend-mla-head-ratio
title: The NPU's MLA kernel does not support this many heads a rank
category: configuration
requires:
  - event:
      message: 'numHeads / numKvHeads = \d+, MLA only support'
mechanism: >-
  In graph mode the MLA kernel needs 32, 64 or 128 query heads for each KV head after the tensor-parallel
  split.
restart: fails
workarounds:
  - action: Choose a tensor-parallel size that leaves 32, 64 or 128 heads a rank, or run without graph mode.
    status: confirmed
    source: https://github.com/vllm-project/vllm-ascend/blob/0245d4b7f18e735da35de32f9439830324ce77c0/docs/source/faqs.md
examples:
  matches:
    - |
      RuntimeError: EZ9999: Inner Error!
      EZ9999: [PID: 4120] numHeads / numKvHeads = 16, MLA only support {32, 64, 128}.
  misses:
    - |
      RuntimeError: EZ9999: Inner Error!
