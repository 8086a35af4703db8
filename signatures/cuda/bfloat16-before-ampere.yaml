schema_version: 1
id: bfloat16-before-ampere
title: This GPU has no bfloat16
category: environment
requires:
  - event:
      message:
        - 'Bfloat16 is only supported on GPUs with compute capability'
        - 'Feature ''\.bf16'' requires \.target sm_80'
mechanism: The checkpoint's type is bfloat16, which Volta and Turing GPUs (V100, T4, RTX 20) lack.
restart: fails
workarounds:
  - action: Set --dtype half.
    engines: [vllm, sglang]
    set: {dtype: half}
    status: confirmed
    cost: Some models overflow in float16.
    source: https://github.com/vllm-project/vllm/issues/946
examples:
  matches:
    - |
      ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0. Your Tesla T4 GPU has compute capability 7.5.
  misses:
    - |
      ValueError: torch.bfloat16 is not supported for quantization method gptq. Supported dtypes: [torch.float16]
