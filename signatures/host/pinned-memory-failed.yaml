schema_version: 1
id: pinned-memory-failed
title: Pinned host memory ran out
category: host-resource
refines: [cuda-out-of-memory, oom-while-serving, oom-loading-weights, oom-graph-capture]
requires:
  - event:
      message: '(?:CUDA|HIP) error: out of memory'
      # The innermost Python frame, or a native one inside it, asks for pinned memory.
      frame: '\A(?:(?!.*\.py in ).*\n){0,64}.*(?:pin_memory(?!=False)|[hH]ostAlloc|[hH]ostRegister)'
mechanism: >-
  CUDA reports page-locked host memory that it cannot get in the same words as GPU memory. The call that failed
  asks for the former, so the GPU's settings do not matter. Each rank pins its own share.
restart: recurs
workarounds:
  - action: Lower --cpu-offload-gb, if it is in use; it counts for each GPU.
    engines: [vllm]
    status: untested
  - action: Lower --swap-space, which counts for each GPU.
    engines: [vllm]
    frame: cache_engine
    status: untested
  - action: Lower --hicache-ratio or --hicache-size.
    engines: [sglang]
    status: untested
next_steps:
  - Compare `free -g` and the container's memory limit with what all ranks pin together.
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/vllm/worker/cache_engine.py", line 80, in _allocate_kv_cache
          torch.zeros(shape, dtype=self.dtype, pin_memory=pin_memory, device="cpu")
      RuntimeError: CUDA error: out of memory
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/vllm/worker/cache_engine.py", line 40, in __init__
          self.cache = allocate(pin_memory=True)
        File "/opt/vllm/worker/cache_engine.py", line 80, in allocate
          torch.zeros(shape, device="cuda")
      RuntimeError: CUDA error: out of memory
