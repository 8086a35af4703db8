schema_version: 1
id: vllm-free-memory-at-start
title: Too little GPU memory is free at start-up
category: gpu-oom
leftover: true
requires:
  - event:
      message: 'Free memory on device.{0,80} on startup is less than desired GPU memory utilization'
mechanism: >-
  vLLM takes its share of the GPU's total memory, not of what is free, and another process holds part of it.
  That may be a worker of the last run.
restart: fails
versions:
  - package: vllm
    affected: '>=0.9.1'
    source: https://github.com/vllm-project/llm-compressor/pull/1560
workarounds:
  - action: >-
      Find the other process with `nvidia-smi` and stop it, or choose another GPU with CUDA_VISIBLE_DEVICES.
    status: reported
    source: https://github.com/pytorch/pytorch/issues/175666
  - action: Set --gpu-memory-utilization below the free fraction that the message gives.
    engines: [vllm]
    status: confirmed
    cost: A smaller KV cache.
    source: https://github.com/vllm-project/llm-compressor/pull/1560
examples:
  matches:
    - |
      ValueError: Free memory on device (21.3/79.19 GiB) on startup is less than desired GPU memory utilization (0.9, 71.27 GiB). Decrease GPU memory utilization or reduce GPU memory used by other processes.
  misses:
    - |
      ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization` when initializing the engine.
