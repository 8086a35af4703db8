schema_version: 1
id: quantization-needs-float16
title: This quantisation method does not run in bfloat16
category: configuration
requires:
  - event:
      message: 'torch\.bfloat16 is not supported for quantization method'
mechanism: The plain AWQ and GPTQ kernels take float16 only, and the checkpoint's default type is bfloat16.
restart: fails
workarounds:
  - action: Set --dtype float16.
    engines: [vllm, sglang]
    set: {dtype: float16}
    status: untested
  - action: On Ampere or newer, drop --quantization, so that the Marlin kernels are chosen.
    engines: [vllm, sglang]
    unset: [quantization]
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/14456
examples:
  matches:
    - |
      ValueError: torch.bfloat16 is not supported for quantization method awq. Supported dtypes: [torch.float16]
  misses:
    - |
      ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0.
