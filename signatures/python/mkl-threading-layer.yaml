schema_version: 1
id: mkl-threading-layer
title: Intel MKL and GNU OpenMP conflict in a subprocess
category: environment
requires:
  - event:
      message: 'MKL_THREADING_LAYER=INTEL is incompatible with libgomp'
mechanism: >-
  conda's NumPy selects Intel's threading layer for child processes, where PyTorch has already loaded GNU
  OpenMP. vLLM then reports only that the architecture "failed to be inspected".
restart: fails
workarounds:
  - action: Set MKL_THREADING_LAYER=GNU.
    set: {env.MKL_THREADING_LAYER: GNU}
    status: confirmed
    source: https://github.com/allenai/rslearn_projects/pull/10
  - action: Upgrade NumPy.
    status: reported
    source: https://github.com/vllm-project/vllm/issues/9678
  - action: Set MKL_SERVICE_FORCE_INTEL=1.
    status: ineffective
    source: https://github.com/open-compass/opencompass/issues/1040
sources:
  - https://github.com/vllm-project/vllm/issues/10759
examples:
  matches:
    - |
      Error: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library.
      ValueError: Model architectures ['Qwen2ForCausalLM'] failed to be inspected. Please check the logs for more details.
  misses:
    - |
      ValueError: Model architectures ['Qwen2ForCausalLM'] failed to be inspected. Please check the logs for more details.
