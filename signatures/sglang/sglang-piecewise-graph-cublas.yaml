schema_version: 1
id: sglang-piecewise-graph-cublas
title: cuBLAS fails while warming up the piecewise CUDA graphs
category: gpu-runtime
refines: [cublas-execution-failed, sglang-piecewise-graph]
requires:
  - event:
      message: 'CUBLAS_STATUS_EXECUTION_FAILED when calling'
  - event:
      message:
        - 'Piecewise CUDA Graph failed with error'
        - 'add --disable-piecewise-cuda-graph'
      any_process: true
    says: SGLang reports that the piecewise graph failed
mechanism: >-
  Prefill graphs are warmed up with shapes or backends that the rest of the configuration cannot serve, such
  as a --context-length below the capture sizes.
restart: fails
workarounds:
  - action: Add --disable-piecewise-cuda-graph.
    engines: [sglang]
    set: {disable_piecewise_cuda_graph: true}
    status: confirmed
    cost: Slower prefill of short prompts.
    source: https://github.com/ai-dynamo/dynamo/pull/8609
sources:
  - https://github.com/sgl-project/sglang/issues/26715
  - https://github.com/sgl-project/sglang/issues/23870
examples:
  matches:
    - |
      [2026-04-02 10:00:00 TP0] Piecewise CUDA Graph failed with error: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasGemmEx( handle)`
  misses:
    - |
      RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasGemmEx( handle)`
