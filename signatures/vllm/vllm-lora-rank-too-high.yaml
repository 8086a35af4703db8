schema_version: 1
id: vllm-lora-rank-too-high
title: An adapter's rank exceeds the server's limit
category: configuration
requires:
  - event:
      message: 'LoRA rank \d+ is greater than max_lora_rank'
mechanism: LoRA buffers are sized once, for a rank of 16 by default.
restart: fails
workarounds:
  - action: Set --max-lora-rank to the adapter's rank, `r` in its adapter_config.json.
    engines: [vllm]
    status: untested
    cost: More GPU memory for each adapter slot.
examples:
  matches:
    - |
      ValueError: LoRA rank 64 is greater than max_lora_rank 16.
  misses:
    - |
      ValueError: LoRA is not enabled.
