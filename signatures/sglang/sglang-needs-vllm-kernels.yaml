schema_version: 1
id: sglang-needs-vllm-kernels
title: This quantisation method needs kernels from a matching vLLM
category: environment
requires:
  - event:
      kind: exception
      message:
        - 'name ''(?:check_marlin_supported|\w{0,30}marlin\w{0,30}|WNA16_SUPPORTED_BITS|scalar_types)'' is not defined'
        - 'No module named ''vllm[.'']'
        - 'requires VLLM operators'
      frame: 'sglang/'
mechanism: >-
  SGLang releases up to 2025 borrow some layers and quantisation kernels from one particular vLLM version.
  If that import fails they go on, and fail later on a missing name.
restart: fails
workarounds:
  - action: Upgrade SGLang, or install the vLLM version that this SGLang release names.
    engines: [sglang]
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/5366
  - https://github.com/sgl-project/sglang/issues/7583
  - https://github.com/sgl-project/sglang/issues/350
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/layers/quantization/gptq.py", line 425, in is_gptq_marlin_compatible
      NameError: name 'check_marlin_supported' is not defined
  misses:
    - |
      Traceback (most recent call last):
        File "/srv/app/serve.py", line 289, in <module>
          import vllm
      ModuleNotFoundError: No module named 'vllm'
