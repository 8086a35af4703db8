schema_version: 1
id: vllm-wake-up-out-of-memory
title: The GPU memory given up in sleep mode was no longer free
category: gpu-oom
refines: [cuda-out-of-memory, oom-while-serving]
requires:
  - event:
      message: 'out of memory at \S{0,120}cumem_allocator\.cpp'
supports:
  - event:
      frame: 'in wake_up\b'
    says: the engine was waking up
unless:
  - event:
      frame: 'in (?:load_model|initialize_from_config|initialize_cache)\b'
mechanism: >-
  On waking, vLLM maps all its weights and KV cache again. Whatever used the GPU meanwhile, usually a
  trainer and its allocator's cache, still holds part of that memory.
restart: recurs
workarounds:
  - action: Offload the other user's tensors and call `torch.cuda.empty_cache()` there before waking vLLM.
    status: untested
  - action: Lower --gpu-memory-utilization to {value}.
    engines: [vllm]
    set: {gpu_memory_utilization: {fact: gpu_memory_utilization, times: 0.9}}
    status: untested
    cost: A smaller KV cache.
sources:
  - https://github.com/vllm-project/vllm/pull/12981
examples:
  matches:
    - |
      RuntimeError: CUDA Error: out of memory at /workspace/csrc/cumem_allocator.cpp:62
  misses:
    - |
      RuntimeError: CUDA error: out of memory
