schema_version: 1
id: trtllm-prompt-over-budget
title: A prompt does not fit one batch
category: request
outcome: error
requires:
  - event:
      message: 'The sum of prompt length \(.{0,120}should not exceed max_num_tokens'
mechanism: Without chunked prefill a prompt must fit max_num_tokens, whatever the model's context length.
workarounds:
  - action: 'Set enable_chunked_prefill: true.'
    engines: [tensorrt-llm]
    set: {enable_chunked_prefill: true}
    status: confirmed
    source: https://github.com/NVIDIA/TensorRT-LLM/pull/6259
  - action: Raise --max_num_tokens above the longest prompt.
    engines: [tensorrt-llm]
    status: confirmed
    cost: More GPU memory for activations.
    source: https://github.com/NVIDIA/TensorRT-LLM/pull/6259
  - action: Lower max_tokens in the request.
    status: ineffective
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/9277
examples:
  matches:
    - |
      ValueError: The sum of prompt length (12040.0), query length (0) should not exceed max_num_tokens (8192)
  misses:
    - |
      ValueError: This model's maximum context length is 8192 tokens. However, you requested 9100 tokens.
