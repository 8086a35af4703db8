schema_version: 1
id: trtllm-reuse-tree-evicted
title: A KV block was evicted before it was sent
category: code-defect
outcome: error
requires:
  - event:
      message: 'Couldn''t find the requested block in the reuse tree'
supports:
  - fact: {name: kv_cache_config.enable_block_reuse}
    says: block reuse is on
mechanism: >-
  On the prefill worker, a block is evicted before the background sender ships it. The decode worker is
  never told, and hangs in checkGenTransferStatus. It was seen in 1.2.0rc6.post2.
restart: recurs
versions:
  - package: tensorrt-llm
    affected: '==1.2.0rc6.post2'
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/12542
workarounds:
  - action: 'Set kv_cache_config.enable_block_reuse: false on the prefill worker.'
    engines: [tensorrt-llm]
    set: {kv_cache_config.enable_block_reuse: false}
    status: untested
    cost: No prefix reuse.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/12542
examples:
  matches:
    - |
      [TensorRT-LLM][ERROR] Exception in sendAndRemoveResponse: [TensorRT-LLM][ERROR] Assertion failed: Couldn't find the requested block in the reuse tree
  misses:
    - |
      [TensorRT-LLM][ERROR] Assertion failed: No free block found. This shouldn't happen!
