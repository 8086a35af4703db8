schema_version: 1
id: trtllm-kv-cache-too-small
title: The KV cache is too small for the sequences
category: gpu-oom
requires:
  - event:
      message:
        - 'maxTokensInPagedKvCache (?:\(\d+\) )?must be large enough to process at least 1 sequence'
        - 'Can''t allocate new blocks.{0,60}No free blocks left'
mechanism: >-
  The cache takes a fraction of the memory left after the weights and the activation buffers, which grow
  with the batch size and lengths that the engine was sized for.
restart: fails
workarounds:
  - action: >-
      Raise the KV cache's share (kv_cache_config.free_gpu_memory_fraction, or
      kv_cache_free_gpu_mem_fraction in Triton).
    status: reported
    cost: Less headroom while serving.
    source: https://github.com/triton-inference-server/tensorrtllm_backend/issues/59
  - action: Size the engine for shorter sequences (max_seq_len) or a smaller max_batch_size.
    status: reported
    source: https://github.com/triton-inference-server/tensorrtllm_backend/issues/59
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/542
  - https://github.com/NVIDIA/TensorRT-LLM/issues/694
examples:
  matches:
    - |
      [TensorRT-LLM][ERROR] Assertion failed: maxTokensInPagedKvCache (640) must be large enough to process at least 1 sequence to completion
  misses:
    - |
      [TensorRT-LLM][INFO] Max tokens in paged KV cache: 640.
