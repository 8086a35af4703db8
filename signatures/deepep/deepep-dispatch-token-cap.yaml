schema_version: 1
id: deepep-dispatch-token-cap
title: A batch exceeds DeepEP's low-latency buffer
category: configuration
requires:
  - event:
      message: 'x\.size\(0\) <= num_max_dispatch_tokens_per_rank'
mechanism: >-
  The low-latency buffer is sized once for a fixed number of tokens a rank, and the graph batch size times
  the draft tokens exceeds it. Any memory advice printed after the error is beside the point.
restart: fails
workarounds:
  - action: >-
      Raise SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK to at least the graph batch size times the draft
      tokens.
    engines: [sglang]
    status: confirmed
    cost: A larger buffer on each GPU.
    source: https://github.com/sgl-project/sglang/issues/29942
  - action: Use --deepep-mode auto instead of low_latency.
    engines: [sglang]
    set: {deepep_mode: auto}
    status: confirmed
    source: https://github.com/deepseek-ai/DeepEP/issues/165
  - action: Lower --cuda-graph-max-bs.
    engines: [sglang]
    status: untested
examples:
  matches:
    - |
      RuntimeError: Failed: Assertion error /opt/DeepEP/csrc/deep_ep.cpp:1262 'x.size(0) == topk_idx.size(0) and x.size(0) <= num_max_dispatch_tokens_per_rank'
  misses:
    - |
      RuntimeError: DeepEP error: CPU recv timeout
