schema_version: 1
id: capture-unsupported-operation
title: Code inside a CUDA graph capture waited on the GPU
category: gpu-runtime
requires:
  - event:
      message:
        - 'operation not permitted when stream is capturing'
        - 'operation would make the legacy stream depend on a capturing'
        - 'Cannot copy between CPU and CUDA tensors during CUDA graph capture'
mechanism: >-
  Something in the captured region synchronises or reads a value back (`.item()`, `.cpu()`, a data-dependent
  shape). This traceback names it; a later "previous error during capture" only comes from ending the broken
  capture.
restart: fails
workarounds:
  - action: Add --enforce-eager to run without CUDA graphs.
    engines: [vllm]
    set: {enforce_eager: true}
    status: reported
    cost: Slower decoding.
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - action: Add --disable-cuda-graph.
    engines: [sglang]
    set: {disable_cuda_graph: true}
    status: reported
    cost: Slower decoding.
    source: https://github.com/sgl-project/sglang/issues/6017
  - action: Add --no-use_cuda_graph to the server, or --use_cuda_graph=False to local_chat.
    engines: [ktransformers]
    status: untested
    cost: Slower decoding.
sources:
  - https://github.com/vllm-project/vllm/issues/48749
  - https://github.com/kvcache-ai/ktransformers/issues/942
  - https://github.com/kvcache-ai/ktransformers/issues/784
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/layers/moe/topk.py", line 459, in select_experts
          count = mask.sum().item()
      RuntimeError: CUDA error: operation not permitted when stream is capturing
  misses:
    - |
      RuntimeError: CUDA error: operation not supported
