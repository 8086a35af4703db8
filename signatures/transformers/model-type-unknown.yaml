schema_version: 1
id: model-type-unknown
title: The installed Transformers does not know this model type
category: model
requires:
  - event:
      message: 'but Transformers does not recognize this architecture'
mechanism: >-
  The checkpoint's model_type is newer than the installed Transformers, or its class ships with the
  checkpoint as remote code.
restart: fails
workarounds:
  - action: Upgrade the engine, which brings a newer Transformers, to a release that lists this model.
    status: untested
  - action: 'Upgrade Transformers alone, as the message says: `pip install --upgrade transformers`.'
    status: reported
    cost: A version that the engine does not pin can break it.
    source: https://github.com/vllm-project/vllm/issues/13446
examples:
  matches:
    - |
      ValueError: The checkpoint you are trying to load has model type `newlab` but Transformers does not recognize this architecture.
  misses:
    - |
      ValueError: Unrecognized model in /models/x. Should have a `model_type` key in its config.json
