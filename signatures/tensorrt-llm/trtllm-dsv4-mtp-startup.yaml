schema_version: 1
id: trtllm-dsv4-mtp-startup
title: The MTP draft model's KV bookkeeping fails in warm-up
category: code-defect
requires:
  - event:
      message: 'CacheManager\w{0,8}'' object has no attribute ''_num_tables'''
mechanism: >-
  With DeepSeek-V4 and MTP, the draft model's KV cache manager lacks state that warm-up needs. With
  attention DP, what is probably the same fault shows as an illegal address in graph replay.
restart: fails
versions:
  - package: tensorrt-llm
    affected: '>=1.3.0rc21,<=1.3.0rc24'
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/17024
workarounds:
  - action: 'Turn MTP off: remove speculative_config.'
    engines: [tensorrt-llm]
    unset: [speculative_config*]
    status: confirmed
    cost: No speculative decoding.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/17024
  - action: Use a build with PR 16887.
    engines: [tensorrt-llm]
    status: reported
    cost: A later comment still hits it on 1.3.0rc24.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/17024
  - action: Toggle enable_attention_dp.
    engines: [tensorrt-llm]
    status: ineffective
    cost: It swaps one error for the other.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/17025
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/17024
  - https://github.com/NVIDIA/TensorRT-LLM/issues/17025
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/attention_backend/sparse/deepseek_v4/cache_manager.py", line 279, in copy_batch_block_offsets
      AttributeError: 'DeepseekV4CacheManager' object has no attribute '_num_tables'
    - |
      [07/30/2026-10:00:00] [TRT-LLM] [E] Failed to initialize executor on rank 0: 'DeepseekV4CacheManager' object has no attribute '_num_tables'
  misses:
    - |
      AttributeError: 'KVCacheManager' object has no attribute 'num_pools'
