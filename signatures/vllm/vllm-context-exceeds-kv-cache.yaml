schema_version: 1
id: vllm-context-exceeds-kv-cache
title: The KV cache cannot hold one request of full length
category: gpu-oom
requires:
  - event:
      message:
        - 'is larger than the maximum number of tokens that can be stored in KV cache'
        - 'To serve at least one request with the model(?:''s|s''s|s'') max seq len'
mechanism: >-
  vLLM refuses to start unless a single sequence of --max-model-len fits. That defaults to the model's
  longest context, which is often far more than is needed.
restart: fails
workarounds:
  - action: Set --max-model-len to no more than the length that the message says would fit.
    engines: [vllm]
    status: reported
    cost: Longer requests are refused.
    source: https://github.com/QwenLM/Qwen3/issues/295
  - action: Raise --gpu-memory-utilization, to 0.95 at most.
    engines: [vllm]
    set: {gpu_memory_utilization: 0.95}
    status: reported
    cost: Less headroom while serving.
    source: https://github.com/QwenLM/Qwen3/issues/295
  - action: Split the model over more GPUs with --tensor-parallel-size.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
sources:
  - https://github.com/vllm-project/vllm/issues/2418
  - https://github.com/vllm-project/vllm/pull/2163
examples:
  matches:
    - |
      ValueError: The model's max seq len (131072) is larger than the maximum number of tokens that can be stored in KV cache (40960).
    - |
      ValueError: To serve at least one request with the models's max seq len (131072), (16.00 GiB KV cache is needed, which is larger than the available KV cache memory (5.10 GiB).
  misses:
    - |
      ValueError: No available memory for the cache blocks.
