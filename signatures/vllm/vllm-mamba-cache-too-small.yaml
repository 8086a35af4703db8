schema_version: 1
id: vllm-mamba-cache-too-small
title: There are fewer Mamba cache blocks than request slots
category: gpu-oom
requires:
  - event:
      message: 'max_num_seqs \(\d+\) exceeds available Mamba cache blocks'
mechanism: >-
  In a hybrid model every running request needs one Mamba state block, and the default --max-num-seqs is
  more than the memory left for them.
restart: fails
workarounds:
  - action: Lower --max-num-seqs to no more than the number of blocks in the message.
    engines: [vllm]
    status: confirmed
    cost: Fewer requests at once.
    source: https://github.com/vllm-project/recipes/pull/551
  - action: Raise --gpu-memory-utilization.
    engines: [vllm]
    status: reported
    cost: Less headroom while serving.
    source: https://github.com/vllm-project/vllm/pull/38270
sources:
  - https://github.com/vllm-project/vllm/issues/49064
examples:
  matches:
    - |
      ValueError: max_num_seqs (1024) exceeds available Mamba cache blocks (410). Each decode sequence requires one Mamba cache block, so CUDA graph capture cannot proceed.
  misses:
    - |
      ValueError: max_num_batched_tokens (256) must be greater than or equal to max_num_seqs (1024).
