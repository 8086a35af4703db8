schema_version: 1
id: sglang-piecewise-graph-warmup-fault
title: A kernel failed while warming up the piecewise CUDA graphs
role: detection
refines: sglang-piecewise-graph
requires:
  - event:
      message:
        - 'illegal memory access was encountered'
        - 'device-side assert triggered'
        - 'CUBLAS_STATUS_EXECUTION_FAILED when calling'
  - event:
      kind: exception
      frame: 'piecewise_cuda_graph_runner\.py in (?:warmup_compile|warmup_torch_compile|capture\w{0,20})\b| in init_piecewise_cuda_graphs\b'
    says: the piecewise graphs were being warmed up
restart: fails
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/piecewise_cuda_graph_runner.py", line 212, in warmup_compile
      RuntimeError: CUDA error: an illegal memory access was encountered
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/piecewise_cuda_graph_runner.py", line 212, in replay
      RuntimeError: CUDA error: an illegal memory access was encountered
