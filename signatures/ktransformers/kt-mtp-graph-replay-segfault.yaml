schema_version: 1
id: kt-mtp-graph-replay-segfault
title: Segfault in a native thread during graph replay in EAGLE/MTP verify
category: native-crash
outcome: crash
refines: segmentation-fault
requires:
  - event:
      kind: signal
      type: 'SIGSEGV'
      frame:
        - 'graphs\.py in replay\b'
        - 'eagle_worker\w{0,8}\.py in verify\b'
  - event:
      type: 'SIGSEGV'
      native_thread: true
      any_process: true
supports:
  - fact: {name: kt_weight_path}
    says: KTransformers CPU experts are in use
  - fact: {name: speculative_algorithm}
    says: speculative decoding with {value}
unless:
  - fact: {name: ktransformers, is: false}
mechanism: >-
  A native thread faults while the main thread replays a CUDA graph in the EAGLE/MTP verify step, with
  KTransformers CPU experts. Probably the graph holds addresses of pinned expert buffers that were freed,
  because their token count was never registered as a captured size.
restart: recurs
versions:
  - package: ktransformers
    affected: '==0.6.2'
    source: https://github.com/kvcache-ai/ktransformers/issues/2009
workarounds:
  - action: Drop the --speculative-* flags.
    unset: [speculative_*]
    status: confirmed
    cost: No speculative decoding, so slower generation.
    source: https://github.com/kvcache-ai/ktransformers/issues/2009
  - action: Build kt-kernel with the open patch that retains the pinned buffers.
    status: reported
    cost: Not merged. Its author verified it for prefill graphs; the link to MTP is an inference.
    source: https://github.com/kvcache-ai/ktransformers/pull/2174
  - action: Change TORCH_CUDA_ARCH_LIST to match the GPU.
    status: ineffective
    source: https://github.com/kvcache-ai/ktransformers/issues/2009
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/2009
examples:
  matches:
    - |
      Fatal Python error: Segmentation fault

      Thread 0x00007b10f8876740 (most recent call first):
        File "/opt/venv/lib/python3.11/site-packages/torch/cuda/graphs.py", line 139 in replay
        File "/opt/sglang/srt/model_executor/cuda_graph_runner.py", line 990 in replay
        File "/opt/sglang/srt/speculative/eagle_worker_v2.py", line 731 in verify
        File "/opt/sglang/srt/managers/scheduler.py", line 2311 in run_batch

      Extension modules: torch._C, zmq.backend.cython._zmq (total: 2)
  misses:
    - |
      Fatal Python error: Segmentation fault

      Thread 0x00007b10f8876740 (most recent call first):
        File "/opt/venv/lib/python3.11/site-packages/torch/cuda/graphs.py", line 139 in replay
        File "/opt/sglang/srt/model_executor/cuda_graph_runner.py", line 990 in replay
        File "/opt/sglang/srt/managers/scheduler.py", line 2311 in run_batch
