schema_version: 1
id: nccl-allocation-failed
title: No GPU memory is left for NCCL's buffers
category: gpu-oom
refines: [cuda-out-of-memory, nccl-call-failed]
requires:
  - event:
      message:
        - 'Failed to CUDA c?m?alloc (?:async )?\d+ bytes'
        - 'NCCL WARN Cuda failure (?:2 )?''out of memory'''
mechanism: >-
  NCCL allocates its buffers outside PyTorch's allocator, and only when a connection is first used, so they
  must fit in what the engine's pools leave free.
restart: recurs
examples:
  matches:
    - |
      node7:812:901 [1] include/alloc.h:179 NCCL WARN Cuda failure 2 'out of memory'
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      node7:812:901 [1] enqueue.cc:1556 NCCL WARN Cuda failure 1 'invalid argument'
