schema_version: 1
id: vllm-kv-does-not-fit
title: No GPU memory is left for the KV cache
category: gpu-oom
requires:
  - event:
      message: 'No available memory for the cache blocks'
mechanism: >-
  The weights and the peak activations of the profiling run use up the whole share that vLLM may take.
restart: fails
workarounds:
  - action: Raise --gpu-memory-utilization, to 0.95 at most.
    engines: [vllm]
    set: {gpu_memory_utilization: 0.95}
    status: reported
    cost: Less headroom while serving.
    source: https://github.com/vllm-project/vllm/issues/10439
  - action: Lower --max-model-len and --max-num-seqs, which shrinks the profiling peak.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
  - action: Split the model over more GPUs with --tensor-parallel-size.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
  - action: Lower --gpu-memory-utilization.
    engines: [vllm]
    status: ineffective
    source: https://github.com/vllm-project/vllm/issues/10439
sources:
  - https://github.com/vllm-project/vllm/issues/27508
examples:
  matches:
    - |
      ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization` when initializing the engine.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
