schema_version: 1
id: sglang-piecewise-graph
title: Warming up the piecewise CUDA graphs failed
requires:
  - event:
      kind: exception
      frame: 'piecewise_cuda_graph_runner\.py in (?:warmup_compile|warmup_torch_compile|capture\w{0,20})\b| in init_piecewise_cuda_graphs\b'
supports:
  - event:
      message:
        - 'Piecewise CUDA Graph failed with error'
        - 'add --disable-piecewise-cuda-graph'
      any_process: true
    says: SGLang reports that the piecewise graph failed
unless:
  - event:
      message:
        - 'out of memory'
        - 'No module named'
        - 'Could not find nvcc'
        - 'Failed to find C compiler'
        - 'Ninja build failed'
      kind: exception
mechanism: >-
  Prefill graphs, on by default in 2026 builds, are warmed up with shapes or backends that the rest of the
  configuration cannot serve, such as a --context-length below the capture sizes.
restart: fails
workarounds:
  - action: Add --disable-piecewise-cuda-graph.
    engines: [sglang]
    set: {disable_piecewise_cuda_graph: true}
    status: confirmed
    cost: Slower prefill of short prompts.
    source: https://github.com/ai-dynamo/dynamo/pull/8609
  - action: Set --cuda-graph-backend-prefill disabled.
    engines: [sglang]
    status: confirmed
    cost: Slower prefill of short prompts.
    source: https://github.com/NVIDIA-NeMo/RL/pull/3612
sources:
  - https://github.com/sgl-project/sglang/issues/26715
  - https://github.com/sgl-project/sglang/issues/23870
  - https://github.com/sgl-project/sglang/pull/27811
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/piecewise_cuda_graph_runner.py", line 474, in warmup_compile
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/layers/rotary_embedding.py", line 519, in forward
      RuntimeError: shape '[4096, -1, 128]' is invalid for input of size 262144
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/cuda_graph_runner.py", line 69, in capture
      RuntimeError: shape '[4096, -1, 128]' is invalid for input of size 262144
