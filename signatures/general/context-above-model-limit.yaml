schema_version: 1
id: context-above-model-limit
title: The context length asked for exceeds the model's
category: configuration
requires:
  - event:
      kind: exception
      message: 'User-specified (?:max_model_len|context_length) \(\d+\) is greater than the derived'
mechanism: >-
  The limit comes from config.json. A longer context that the model card promises usually needs RoPE scaling
  (YaRN) to be configured first.
restart: fails
workarounds:
  - action: Drop --max-model-len, or lower it to the derived value in the message.
    engines: [vllm]
    unset: [max_model_len]
    status: untested
  - action: Drop --context-length, or lower it to the derived value in the message.
    engines: [sglang]
    unset: [context_length]
    status: untested
  - action: With RoPE scaling configured, set SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN=1.
    engines: [sglang]
    status: reported
    cost: 'It only removes the check: past the true limit, output is wrong or a kernel faults.'
    source: https://github.com/sgl-project/sglang/issues/2943
examples:
  matches:
    - |
      ValueError: User-specified max_model_len (65536) is greater than the derived max_model_len (max_position_embeddings=32768 or model_max_length=None in model's config.json).
  misses:
    - |
      [2026-02-10 12:42:14] Warning: Target model's context_length (8192) is greater than the derived context_length (2048).
