schema_version: 1
id: trtllm-kv-transfer-poisoned
title: An unfinished KV transfer poisoned the buffer pool
category: communication
outcome: error
requires:
  - event:
      message: 'a previous transfer left the buffer pool poisoned'
mechanism: >-
  A prefill worker disappeared during a transfer, and its buffers are never reused. Health checks stay green
  while every request fails.
restart: helps
workarounds:
  - action: 'Restart the decode worker: it cannot recover alone.'
    status: confirmed
    source: https://github.com/ai-dynamo/dynamo/pull/9481
sources:
  - https://github.com/ai-dynamo/dynamo/pull/9434
examples:
  matches:
    - |
      [TensorRT-LLM][ERROR] Cannot assign cache transfer buffer kind=kv because a previous transfer left the buffer pool poisoned
  misses:
    - |
      [TensorRT-LLM][INFO] Allocated 2 cache transfer buffers
