schema_version: 1
id: sglang-dsv4-graph-replay-ima
title: Illegal GPU memory access in graph replay with DeepSeek-V4 and EAGLE
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message: 'illegal memory access was encountered'
  - fact: {name: model, matches: '(?i)deepseek.?v4'}
    says: the model is {value}
  - fact: {name: speculative_algorithm, matches: '(?i)eagle|nextn'}
    says: speculative decoding with {value}
supports:
  - event:
      frame: 'currentStreamCaptureStatusMayInitCtx'
    says: it was noticed as a graph was to replay
unless:
  - fact: {name: disable_cuda_graph}
  - fact: {name: phase, is: startup}
mechanism: >-
  A replayed kernel touches an unmapped address, in the report after a day or more of load on B300, with or
  without PP. The kernel is not known and no fix was seen.
restart: helps
versions:
  - package: sglang
    affected: '==0.5.13.post1'
    source: https://github.com/sgl-project/sglang/issues/26987
workarounds:
  - action: Use a build that holds PR 27747.
    engines: [sglang]
    status: ineffective
    source: https://github.com/sgl-project/sglang/issues/26987
examples:
  matches:
    - |
      python3 -m sglang.launch_server --model-path deepseek-ai/DeepSeek-V4-Pro --tp 8 --speculative-algorithm EAGLE
      [2026-06-20 04:00:01] The server is fired up and ready to roll!
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/cuda/graphs.py", line 90, in replay
          super().replay()
      torch.AcceleratorError: CUDA error: an illegal memory access was encountered
  misses:
    - |
      python3 -m sglang.launch_server --model-path deepseek-ai/DeepSeek-V4-Pro --tp 8
      torch.AcceleratorError: CUDA error: an illegal memory access was encountered
