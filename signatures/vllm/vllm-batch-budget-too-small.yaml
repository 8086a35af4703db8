schema_version: 1
id: vllm-batch-budget-too-small
title: The token budget of a step is smaller than one unit of work
category: configuration
requires:
  - event:
      kind: exception
      message:
        - 'In Mamba cache align mode, block_size \(\d+\) must be <= max_num_batched_tokens'
        - 'max_tokens_per_mm_item \(\d+\) is larger than max_num_batched_tokens'
        - 'max_num_batched_tokens \(\d+\) is smaller than max_model_len'
mechanism: >-
  Something that cannot be split over steps (a Mamba block, an image, or a whole prompt without chunked
  prefill) would never be scheduled.
restart: fails
workarounds:
  - action: Raise --max-num-batched-tokens to at least the other number in the message.
    engines: [vllm]
    status: untested
    cost: More GPU memory for activations.
sources:
  - https://github.com/vllm-project/vllm/pull/34445
  - https://github.com/vllm-project/vllm/pull/36734
examples:
  matches:
    - |
      AssertionError: In Mamba cache align mode, block_size (2096) must be <= max_num_batched_tokens (2048).
  misses:
    - |
      ValueError: max_num_seqs (1024) exceeds available Mamba cache blocks (410).
