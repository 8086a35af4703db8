schema_version: 1
id: triton-volta-prefix-prefill
title: Triton cannot compile the prefix-attention kernel for this GPU
category: environment
outcome: crash
requires:
  - event:
      message: 'mma -> mma layout conversion'
mechanism: >-
  Chunked prefill and prefix caching use a Triton kernel that the compiler cannot lower for V100. vLLM turns
  chunked prefill on by itself for long contexts.
restart: recurs
workarounds:
  - action: Drop --enable-prefix-caching.
    engines: [vllm]
    unset: [enable_prefix_caching]
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/8024
  - action: Set --enable-chunked-prefill=False, which vLLM from 0.8.5 calls --no-enable-chunked-prefill.
    engines: [vllm]
    status: confirmed
    cost: Long prompts need more memory.
    source: https://github.com/vllm-project/vllm/issues/8024
sources:
  - https://github.com/vllm-project/vllm/issues/5533
  - https://github.com/vllm-project/vllm/issues/2729
examples:
  matches:
    - |
      python3: /project/lib/Analysis/Allocation.cpp:43: getCvtOrder(mlir::Attribute, mlir::Attribute): Assertion `!(srcMmaLayout && dstMmaLayout && !srcMmaLayout.isAmpere()) && "mma -> mma layout conversion is only supported on Ampere"' failed.
  misses:
    - |
      python3: /project/lib/Analysis/Allocation.cpp:91: getScratchConfig(): Assertion `inVec > 0' failed.
