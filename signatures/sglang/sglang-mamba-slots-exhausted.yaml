schema_version: 1
id: sglang-mamba-slots-exhausted
title: The Mamba state pool had no slot left
category: code-defect
requires:
  - event:
      message: 'Can not alloc mamba cache'
mechanism: >-
  With concurrent long prompts, a checkpoint of a request's Mamba state needs a slot when none is free or
  evictable, and the scheduler asserts instead of waiting.
restart: recurs
workarounds:
  - action: Raise --max-mamba-cache-size, or lower --max-running-requests.
    engines: [sglang]
    status: untested
    cost: Less KV cache, or lower throughput.
  - action: Upgrade to SGLang 1.0.1 or later, which skips the checkpoint.
    engines: [sglang]
    status: reported
    cost: It still asserts where a request's own state finds no slot.
    source: https://github.com/sgl-project/sglang/pull/37619
examples:
  matches:
    - |
      AssertionError: Can not alloc mamba cache
  misses:
    - |
      ValueError: max_num_seqs (1024) exceeds available Mamba cache blocks (410).
