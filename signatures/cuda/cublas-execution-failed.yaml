schema_version: 1
id: cublas-execution-failed
title: A cuBLAS call failed on the GPU
category: gpu-runtime
role: detection
requires:
  - event:
      message: 'CUBLAS_STATUS_(?:EXECUTION_FAILED|INTERNAL_ERROR|NOT_INITIALIZED) when calling'
unless:
  - event:
      message:
        - 'illegal memory access'
        - 'device-side assert'
  - event:
      kind: gpu-fault
mechanism: >-
  cuBLAS is often only the first to notice: an earlier kernel faulted and the error sticks, or there was no
  memory left for its handle and workspace.
restart: recurs
next_steps:
  - >-
    Rerun without CUDA graphs and with CUDA_LAUNCH_BLOCKING=1. If the error moves, the new place is the
    origin; if not, leave more GPU memory free.
examples:
  matches:
    - |
      RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasGemmEx( handle, opa, opb, m, n, k)`
  misses:
    - |
      RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`
