schema_version: 1
id: fp8-before-ada
title: This GPU has no FP8 E4M3 type
category: environment
requires:
  - event:
      message:
        - 'fp8e4nv not supported in this architecture'
        - 'fp8e4nv data type is not supported on CUDA arch'
        - 'Conversion from/to f8e4m3nv is only supported on compute capability'
mechanism: >-
  Triton has no E4M3 type below compute capability 8.9, so FP8 weights or an FP8 KV cache fail on A100, RTX
  3090 and older cards.
restart: fails
workarounds:
  - action: If the KV cache is FP8, drop --kv-cache-dtype.
    engines: [vllm, sglang]
    unset: [kv_cache_dtype]
    status: untested
    cost: The cache holds half as many tokens.
  - action: Serve a BF16, AWQ or GPTQ checkpoint instead of the FP8 one.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/26431
  - https://github.com/vllm-project/vllm/issues/54219
  - https://github.com/vllm-project/vllm/pull/35720
examples:
  matches:
    - |
      ValueError: type fp8e4nv not supported in this architecture. The supported fp8 dtypes are ('fp8e4b15', 'fp8e5')
  misses:
    - |
      ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0.
