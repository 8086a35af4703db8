schema_version: 1
id: vllm-compile-cache
title: A stale or half-written compile cache was loaded
requires:
  - event:
      kind: exception
      message:
        - '(?:too many|not enough) values to unpack'
        - 'Bytes object is corrupted, checksum does not match'
  - event:
      frame: 'torch_compile_cache|vllm/compilation/(?:compiler_interface|backends|caching)\.py'
      kind: exception
    says: the error is in compiled or cached code
mechanism: >-
  The cache holds an artifact from other settings or from a failed run, or several instances write to one
  cache folder at once.
restart: fails
workarounds:
  - action: Remove ~/.cache/vllm/torch_compile_cache.
    engines: [vllm]
    status: confirmed
    cost: The next start compiles again. It does not help when engines race on shared storage.
    source: https://github.com/vllm-project/vllm/pull/18956
  - action: Set VLLM_DISABLE_COMPILE_CACHE=1.
    engines: [vllm]
    set: {env.VLLM_DISABLE_COMPILE_CACHE: 1}
    status: confirmed
    cost: Every start compiles.
    source: https://github.com/rllm-org/rllm/pull/490
  - action: Start instances that share a cache one after another.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/31199
sources:
  - https://github.com/NovaSky-AI/SkyRL/pull/2138
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/root/.cache/vllm/torch_compile_cache/9a1c/rank_0_0/inductor_cache/ab/cab.py", line 291, in call
          arg0_1, arg1_1 = args
      ValueError: too many values to unpack (expected 2)
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/models/llava.py", line 562, in forward
          a, b = shape
      ValueError: too many values to unpack (expected 2)
