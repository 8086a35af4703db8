schema_version: 1
id: vllm-aimv2-name-taken
title: vLLM registers a model name that Transformers 4.54 took
category: environment
refines: config-name-taken
requires:
  - event:
      message: '''aimv2'' is already used by a Transformers config'
      frame: 'vllm/transformers_utils/configs/ovis\.py'
mechanism: >-
  vLLM registers its own `aimv2` config when it is imported, whatever the model, and Transformers has had one
  of that name since 4.54.0.
restart: fails
versions:
  - package: vllm
    fixed: 0.10.0
    source: https://github.com/nvidia-cosmos/cosmos-rl/pull/180
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/2046
  - https://github.com/vllm-project/vllm/issues/22178
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.11/site-packages/vllm/transformers_utils/configs/ovis.py", line 75, in <module>
          AutoConfig.register("aimv2", AIMv2Config)
      ValueError: 'aimv2' is already used by a Transformers config, pick another name.
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.11/site-packages/sglang/srt/configs/qwen2_5_vl_config.py", line 9, in <module>
          AutoConfig.register("qwen2_5_vl", Config)
      ValueError: 'qwen2_5_vl' is already used by a Transformers config, pick another name.
