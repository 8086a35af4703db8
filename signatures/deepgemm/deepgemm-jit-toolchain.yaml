schema_version: 1
id: deepgemm-jit-toolchain
title: DeepGEMM cannot compile its kernels
category: environment
requires:
  - event:
      message:
        - 'NVCC compilation failed'
        - 'NVCC version should be >= '
        - 'kernel_runtime\.hpp.{0,60}exit_code == 0'
mechanism: >-
  DeepGEMM runs nvcc and cuobjdump at the first FP8 matrix product, and asserts if either is missing or old.
restart: fails
workarounds:
  - action: For "exit_code == 0", install cuobjdump from the CUDA toolkit.
    status: confirmed
    source: https://github.com/llm-d/llm-d/pull/1386
  - action: Point CUDA_HOME at a complete toolkit, 12.3 or newer.
    status: reported
    source: https://github.com/vllm-project/vllm/pull/49051
  - action: Reinstall DeepGEMM.
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/24547
sources:
  - https://github.com/llm-d/llm-d/issues/1269
examples:
  matches:
    - |
      RuntimeError: Assertion error (csrc/apis/../jit_kernels/impls/../../jit/kernel_runtime.hpp:45): exit_code == 0
  misses:
    - |
      RuntimeError: Assertion error (csrc/apis/gemm.hpp:60): a.is_contiguous()
