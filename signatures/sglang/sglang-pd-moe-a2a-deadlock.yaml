schema_version: 1
id: sglang-pd-moe-a2a-deadlock
title: Ranks spin in the MoE all-to-all, waiting for one that lags in finalizeKernelVecLoad
category: hang
outcome: hang
refines: sglang-pd-moe-a2a-stall
requires:
  - event:
      kernel: 'finalizeKernelVecLoad'
  - event:
      kernel: 'moeA2ACombineKernel'
      any_process: true
    says: other ranks spin in moeA2ACombineKernel
supports:
  - fact: {name: disaggregation_mode, is: decode}
    says: a PD decode worker
  - fact: {name: moe_a2a_backend, is: flashinfer}
    says: FlashInfer's all-to-all
unless:
  - fact: {name: engine, matches: '^(?:vllm|tensorrt-llm)$'}
prose: [finalizeKernelVecLoad, moeA2ACombineKernel]
kernel: 'finalizeKernelVecLoad'
mechanism: >-
  One rank stops in an earlier MoE kernel and the rest spin in moeA2ACombineKernel waiting for it; the
  watchdog only follows. It was seen with PD decode, CUDA graphs and more than about 450 running requests a
  rank together.
restart: recurs
versions:
  - package: flashinfer
    affected: '==0.6.12'
    source: https://github.com/sgl-project/sglang/issues/30010
workarounds:
  - action: 'Keep running requests at about 400 a rank: --max-running-requests {value}.'
    engines: [sglang]
    set: {max_running_requests: {fact: dp_size, times: 400}}
    status: confirmed
    cost: Lower peak decode throughput.
    source: https://github.com/sgl-project/sglang/issues/30010
  - action: Add --disable-cuda-graph.
    engines: [sglang]
    set: {disable_cuda_graph: true}
    status: confirmed
    cost: Stable but slow.
    source: https://github.com/sgl-project/sglang/issues/30010
  - action: Change --stream-interval.
    engines: [sglang]
    status: ineffective
    source: https://github.com/sgl-project/sglang/issues/30010
  - action: Use EP4 instead of EP8.
    engines: [sglang]
    status: ineffective
    source: https://github.com/sgl-project/sglang/issues/30010
sources:
  - https://github.com/sgl-project/sglang/issues/30010
examples:
  matches:
    - |
      The decode worker hangs under load. In cuda-gdb seven ranks are spinning in moeA2ACombineKernel, and the eighth is behind, in finalizeKernelVecLoad.
  misses:
    - |
      The profile shows that moeA2ACombineKernel takes a tenth of each decode step.
