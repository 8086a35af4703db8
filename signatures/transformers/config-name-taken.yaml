schema_version: 1
id: config-name-taken
title: Transformers is newer than the engine expects
category: environment
requires:
  - event:
      message: 'is already used by a Transformers (?:config|model)'
mechanism: >-
  The engine registers its own class for a model, and a later Transformers release added one under the same
  name.
restart: fails
workarounds:
  - action: >-
      Install the Transformers release that the engine was built with; for 'aimv2', `transformers<4.54`.
    status: confirmed
    source: https://github.com/HabanaAI/vllm-fork/pull/1663
  - action: Upgrade the engine; for 'aimv2', to vLLM 0.10.0.
    engines: [vllm]
    status: confirmed
    source: https://github.com/nvidia-cosmos/cosmos-rl/pull/180
sources:
  - https://github.com/sgl-project/sglang/issues/4159
  - https://github.com/sgl-project/sglang/issues/4629
examples:
  matches:
    - |
      ValueError: 'aimv2' is already used by a Transformers config, pick another name.
  misses:
    - |
      ImportError: cannot import name 'Aimv2Config' from 'transformers'
