schema_version: 1
id: sglang-piecewise-graph-fault
title: Illegal GPU memory access while warming up the piecewise CUDA graphs
category: gpu-fault
role: detection
refines: [cuda-illegal-address, sglang-piecewise-graph]
requires:
  - event:
      message: 'illegal memory access was encountered'
  - event:
      message:
        - 'Piecewise CUDA Graph failed with error'
        - 'add --disable-piecewise-cuda-graph'
      any_process: true
    says: SGLang reports that the piecewise graph failed
mechanism: >-
  Prefill graphs are warmed up with shapes or backends that the rest of the configuration cannot serve, and
  a kernel runs out of bounds.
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
      [2026-04-02 10:00:00 TP0] Piecewise CUDA Graph failed with error: CUDA error: an illegal memory access was encountered
  misses:
    - |
      [2026-04-02 10:00:00 TP0] Capture cuda graph failed: CUDA error: an illegal memory access was encountered
