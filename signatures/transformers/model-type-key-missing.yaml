schema_version: 1
id: model-type-key-missing
title: The installed Transformers does not know this model type
category: model
requires:
  - event:
      type: '^KeyError$'
      frame: '\A\S*configuration_auto\.py in __getitem__'
mechanism: >-
  The checkpoint's model_type is newer than the installed Transformers, or its class ships with the
  checkpoint as remote code.
restart: fails
workarounds:
  - action: Upgrade the engine, which brings a newer Transformers, to a release that lists this model.
    status: untested
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/transformers/models/auto/configuration_auto.py", line 225, in __getitem__
          raise KeyError(key)
      KeyError: 'newlab'
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/models/llama.py", line 459, in load_weights
          param = params_dict[name]
      KeyError: 'newlab'
