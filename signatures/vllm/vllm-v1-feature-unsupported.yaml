schema_version: 1
id: vllm-v1-feature-unsupported
title: The V1 engine was forced with a feature that it lacks
category: configuration
requires:
  - event:
      message: 'VLLM_USE_V1=1 is not supported with'
mechanism: >-
  Left alone, these releases fall back to the V0 engine for such a feature or GPU. Setting the variable
  turns the fallback into an error.
restart: fails
workarounds:
  - action: Unset VLLM_USE_V1.
    engines: [vllm]
    unset: [env.VLLM_USE_V1]
    status: untested
    cost: The slower V0 engine.
sources:
  - https://github.com/vllm-project/vllm/issues/15853
examples:
  matches:
    - |
      NotImplementedError: VLLM_USE_V1=1 is not supported with --task embed.
  misses:
    - |
      NotImplementedError: Pipeline parallelism is not supported for this model.
