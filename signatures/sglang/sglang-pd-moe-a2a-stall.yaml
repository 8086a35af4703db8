schema_version: 1
id: sglang-pd-moe-a2a-stall
title: Ranks of a PD decode worker spin in FlashInfer's MoE all-to-all
category: hang
outcome: hang
requires:
  - event:
      kernel: 'moeA2ACombineKernel'
  - fact: {name: disaggregation_mode, is: decode}
    says: it is a PD decode worker
  - fact: {name: moe_a2a_backend, is: flashinfer}
    says: it uses FlashInfer's all-to-all
  - event:
      kind: status
      message: '#running-req: (?:4[3-9]\d|[5-9]\d\d|\d{4,}),'
      any_process: true
    says: a rank was running over 430 requests
unless:
  - fact: {name: disable_cuda_graph}
mechanism: >-
  The spinning ranks wait for one that is behind. This setup and load match a known deadlock with CUDA
  graphs, in which the lagging rank stops in finalizeKernelVecLoad and later shows an empty GPU; that kernel
  was not caught here.
restart: recurs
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
sources:
  - https://github.com/sgl-project/sglang/issues/30010
examples:
  matches:
    - |
      python3 -m sglang.launch_server --model-path /models/moe --tp 4 --dp-size 4 --disaggregation-mode decode --moe-a2a-backend flashinfer
      [2026-07-14 02:18:29 DP0 TP0 EP0] Decode batch, #running-req: 512, #token: 700000, token usage: 0.30, cuda graph: True, gen throughput (token/s): 11000.10, #queue-req: 0
      [2026-07-14 02:24:07 DP0 TP0 EP0] Scheduler watchdog timeout (self.watchdog_timeout=300, self.soft=False)
        Kernel Parent Dev Grid Status   SMs Mask   GridDim  BlockDim Invocation
      *      0      -   0 9120 Active 0x0fffffff (512,1,1) (256,1,1) tensorrt_llm::kernels::moe_alltoall::moeA2ACombineKernel<__nv_bfloat16, 8>()
  misses:
    - |
      python3 -m sglang.launch_server --model-path /models/moe --tp 4 --dp-size 4 --disaggregation-mode decode --moe-a2a-backend flashinfer
      [2026-07-14 02:18:29 DP0 TP0 EP0] Decode batch, #running-req: 12, #token: 9000, token usage: 0.01, cuda graph: True, gen throughput (token/s): 400.10, #queue-req: 0
      [2026-07-14 02:24:07 DP0 TP0 EP0] Scheduler watchdog timeout (self.watchdog_timeout=300, self.soft=False)
        Kernel Parent Dev Grid Status   SMs Mask   GridDim  BlockDim Invocation
      *      0      -   0 9120 Active 0x0fffffff (12,1,1) (256,1,1) tensorrt_llm::kernels::moe_alltoall::moeA2ACombineKernel<__nv_bfloat16, 8>()
