schema_version: 1
id: nixl-configuration-mismatch
title: The prefill and decode workers are configured differently
category: configuration
outcome: error
requires:
  - event:
      message:
        - 'NIXL compatibility hash mismatch'
        - 'Local block size \d+ is not divisible by remote block size'
mechanism: >-
  KV blocks are copied as they are, so both sides need the same vLLM version, model, cache type and layout,
  and draft model. Both stay healthy while every transfer fails.
restart: fails
workarounds:
  - action: Run the same version with the same model, cache and speculative settings on both sides.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/pull/29503
sources:
  - https://github.com/vllm-project/vllm/pull/49230
  - https://github.com/vllm-project/vllm/issues/42895
  - https://github.com/ai-dynamo/dynamo/issues/10027
examples:
  matches:
    - |
      RuntimeError: NIXL compatibility hash mismatch. Local: 11aa, Remote: 22bb.
  misses:
    - |
      RuntimeError: Remote NIXL agent engine ID mismatch. Expected 11aa_dp0,received 22bb_dp0.
