schema_version: 1
id: trtllm-sequence-exceeds-kv-cache
title: A request is longer than the KV cache manager allows
category: request
requires:
  - event:
      message: 'max KV cache length of input sequences \(\d+\) exceeds the KV cache manager''s maximum'
mechanism: >-
  The request passed the front end's checks but exceeds the length that the KV cache was sized for. The
  assertion fires in the forward pass, so it fails the whole batch.
restart: recurs
workarounds:
  - action: >-
      Raise --max_seq_len above the longest prompt plus its output, or refuse such requests before the
      server.
    engines: [tensorrt-llm]
    status: untested
    cost: More KV cache a request.
examples:
  matches:
    - |
      AssertionError: The max KV cache length of input sequences (5120) exceeds the KV cache manager's maximum supported length (4097).
  misses:
    - |
      ValueError: The sum of prompt length (9100.0), query length (0) should not exceed max_num_tokens (8192)
