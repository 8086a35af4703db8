schema_version: 1
id: sglang-piecewise-graph-untraceable
title: The model cannot be traced for the piecewise CUDA graphs
refines: sglang-piecewise-graph
requires:
  - event:
      message: 'torch\._dynamo\.exc\.Unsupported'
  - event:
      kind: exception
      frame: 'piecewise_cuda_graph_runner\.py in (?:warmup_compile|warmup_torch_compile|capture\w{0,20})\b| in init_piecewise_cuda_graphs\b'
    says: the piecewise graphs were being warmed up
mechanism: >-
  The piecewise prefill graphs trace the model with torch.compile even without --enable-torch-compile, and
  this model or backend holds code that cannot be traced.
restart: fails
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/piecewise_cuda_graph_runner.py", line 212, in warmup_compile
      torch._dynamo.exc.Unsupported: Attempted to call function marked as skipped
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/cuda_graph_runner.py", line 212, in capture
      torch._dynamo.exc.Unsupported: Attempted to call function marked as skipped
