schema_version: 1
id: tokenizer-config-from-v5
title: The tokenizer was saved by Transformers 5 and is read by version 4
category: model
requires:
  - event:
      message: '''list'' object has no attribute ''keys'''
      frame: 'in _set_model_specific_special_tokens'
mechanism: >-
  Transformers 5 stores extra_special_tokens in tokenizer_config.json as a list, where version 4 expects a
  mapping.
restart: fails
workarounds:
  - action: Install Transformers 5.
    status: confirmed
    cost: The engine must be a release that works with it.
    source: https://github.com/tenstorrent/tt-inference-server/pull/4507
  - action: Use the base model's tokenizer files, if they predate Transformers 5.
    status: untested
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/transformers/tokenization_utils_base.py", line 198, in _set_model_specific_special_tokens
      AttributeError: 'list' object has no attribute 'keys'
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/entrypoints/chat_utils.py", line 368, in parse
      AttributeError: 'list' object has no attribute 'keys'
