schema_version: 1
id: sglang-static-pool-too-small
title: No GPU memory is left for the KV pool
category: gpu-oom
requires:
  - event:
      message:
        - 'Not enough memory\. Please try to increase --mem-fraction-static'
        - 'Loaded weights leave no GPU memory for the KV cache'
        - 'is larger than the profiled value -\d'
mechanism: >-
  The weights, with any draft model or DP copies, exceed the static share. The advice is the opposite of
  that for other memory errors, and sometimes no value works.
restart: fails
workarounds:
  - action: Raise --mem-fraction-static.
    engines: [sglang]
    status: reported
    cost: Less room for activations and CUDA graphs.
    source: https://github.com/sgl-project/sglang/issues/4330
  - action: Split the model over more GPUs with --tp-size.
    engines: [sglang]
    status: untested
  - action: Lower --chunked-prefill-size or --max-running-requests.
    engines: [sglang]
    status: ineffective
    source: https://github.com/sgl-project/sglang/issues/4330
sources:
  - https://github.com/sgl-project/sglang/issues/7691
examples:
  matches:
    - |
      RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.
    - |
      [2026-03-02 10:00:00 TP0] max_total_tokens=20000 is larger than the profiled value -3182. Use the profiled value instead.
      [2026-03-02 10:00:01] Received sigquit from a child process. It usually means the child failed.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
