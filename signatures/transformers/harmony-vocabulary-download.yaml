schema_version: 1
id: harmony-vocabulary-download
title: The Harmony vocabulary could not be downloaded
category: model
requires:
  - event:
      message: 'error downloading or loading vocab file'
mechanism: >-
  For gpt-oss, the Harmony library fetches a tiktoken vocabulary at run time, even when the model is local,
  and this host cannot reach it.
restart: fails
workarounds:
  - action: Put o200k_base.tiktoken in a folder, and point TIKTOKEN_ENCODINGS_BASE at it.
    status: reported
    source: https://github.com/openai/harmony/issues/95
sources:
  - https://github.com/vllm-project/vllm/issues/22525
  - https://github.com/NVIDIA/TensorRT-LLM/pull/14935
  - https://github.com/sgl-project/sglang/issues/18074
examples:
  matches:
    - |
      openai_harmony.HarmonyError: error downloading or loading vocab file: failed to download or load vocab file
  misses:
    - |
      openai_harmony.HarmonyError: Unexpected token 12606 while expecting start token 200006
