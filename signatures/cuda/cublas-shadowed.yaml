schema_version: 1
id: cublas-shadowed
title: cuBLAS rejects an ordinary matrix product
category: gpu-runtime
requires:
  - event:
      message: 'CUBLAS_STATUS_INVALID_VALUE when calling .{0,4}cublasGemmEx'
supports:
  - fact: {name: version.torch, matches: ^2\.10}
    says: PyTorch {value}
unless:
  - fact: {name: version.torch, matches: '^(?:1\.|2\.[0-8]\.)'}
mechanism: >-
  Probably cuBLAS libraries of two versions end up in one process, one from the wheels and one from
  LD_LIBRARY_PATH. It was seen with PyTorch 2.10 (cu128) and vLLM 0.16 and later.
restart: fails
workarounds:
  - action: Run `unset LD_LIBRARY_PATH` before the launch.
    unset: [env.LD_LIBRARY_PATH]
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/35608
  - action: Install torch 2.10.0+cu129.
    status: confirmed
    source: https://github.com/pytorch/pytorch/issues/174949
examples:
  matches:
    - |
      RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx( handle, opa, opb, m, n, k)`
  misses:
    - |
      RuntimeError: CUDA error: CUBLAS_STATUS_NOT_SUPPORTED when calling `cublasLtMatmulAlgoGetHeuristic( ltHandle)`
