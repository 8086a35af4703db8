schema_version: 1
id: prompt-too-long
title: A request is longer than the context
category: request
outcome: error
requires:
  - event:
      message:
        - 'This model''s maximum context length is \d+'
        - 'is longer than the model''s context length(?!.{0,60}Truncating)'
        - 'Requested token count exceeds the model''s maximum context length'
        - 'is longer than the maximum model length of'
        - 'Input length \(\d+ tokens\) exceeds the maximum allowed length'
        - 'Prompt length of \d+ is longer than'
        - 'max_tokens must be at least 1, got -\d'
        - '''max_tokens'' or ''max_completion_tokens'' is too large'
mechanism: >-
  The prompt and the tokens asked for do not fit the context length that the server was started with. Only
  that request is refused.
workarounds:
  - action: Shorten the prompt, or lower max_tokens in the request.
    status: untested
  - action: Raise --max-model-len, if the model supports a longer context.
    engines: [vllm]
    status: untested
    cost: It needs more KV cache.
  - action: Raise --context-length, if the model supports a longer context.
    engines: [sglang]
    status: untested
    cost: It needs more KV cache.
examples:
  matches:
    - |
      ValueError: This model's maximum context length is 8192 tokens. However, you requested 9100 tokens (8100 in the messages, 1000 in the completion).
    - |
      ValueError: The input (40211 tokens) is longer than the model's context length (32768 tokens).
  misses:
    - |
      [2026-03-02 11:20:41] The input (40211 tokens) is longer than the model's context length (32768 tokens). Truncating the input.
    - |
      ValueError: User-specified max_model_len (65536) is greater than the derived max_model_len (max_position_embeddings=32768 or model_max_length=None in model's config.json).
