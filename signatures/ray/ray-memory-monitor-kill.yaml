schema_version: 1
id: ray-memory-monitor-kill
title: Ray killed a worker because the node was low on memory
category: host-resource
outcome: crash
requires:
  - event:
      message:
        - 'Task was killed due to the node running low on memory'
        - '[1-9]\d{0,5} Workers \(tasks / actors\) killed due to memory pressure'
mechanism: >-
  Ray's own monitor kills a worker when host memory passes 95%. It is the host's RAM, not the GPU's; every
  rank reads the checkpoint, and older vLLM also takes 4 GiB of swap space a GPU.
restart: recurs
workarounds:
  - action: Give the node or container more host memory, or run fewer ranks on it.
    status: untested
  - action: >-
      If the host has swap to spare, set RAY_memory_monitor_refresh_ms=0 for `ray start` on every node.
    status: confirmed
    cost: The kernel's OOM killer may strike instead.
    source: https://github.com/ray-project/ray/issues/39723
sources:
  - https://github.com/vllm-project/vllm/issues/322
  - https://github.com/vllm-project/vllm/issues/2669
examples:
  matches:
    - |
      ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
