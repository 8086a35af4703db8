schema_version: 1
id: oom-graph-capture
title: GPU memory ran out during CUDA graph capture
category: gpu-oom
refines: cuda-out-of-memory
requires:
  - event:
      message:
        - '(?:CUDA|HIP|NPU) out of memory'
        - '(?:CUDA|HIP) error: out of memory'
  - event:
      frame: '\bin (?:capture_model|capture_one_batch_size|_capture_generation_cuda_graphs|_capture_cudagraphs|init_cuda_graphs|init_device_graphs)\b'
      kind: exception
    says: graphs were being captured
mechanism: Graphs need memory of their own beside the KV pool, and the largest batch is captured first.
restart: fails
workarounds:
  - action: Lower --mem-fraction-static to {value}.
    engines: [sglang]
    set: {mem_fraction_static: {fact: mem_fraction_static, times: 0.9}}
    status: reported
    cost: A smaller KV cache.
    source: https://github.com/sgl-project/sglang/issues/6017
  - action: Lower --cuda-graph-max-bs, for example to 16.
    engines: [sglang]
    set: {cuda_graph_max_bs: 16}
    status: reported
    cost: Larger batches run without a graph.
    source: https://github.com/sgl-project/sglang/issues/6017
  - action: Add --disable-cuda-graph.
    engines: [sglang]
    set: {disable_cuda_graph: true}
    status: reported
    cost: Slower decoding.
    source: https://github.com/sgl-project/sglang/issues/6017
  - action: >-
      Capture fewer sizes: lower --max-num-seqs, or set cudagraph_capture_sizes in --compilation-config.
    engines: [vllm]
    status: confirmed
    cost: Larger batches run without a graph.
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
  - action: Lower cuda_graph_config.max_batch_size or kv_cache_config.free_gpu_memory_fraction.
    engines: [tensorrt-llm]
    status: untested
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/8802
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/cuda_graph_runner.py", line 233, in capture_one_batch_size
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/model_runner.py", line 304, in forward_extend
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
