schema_version: 1
id: cuda-out-of-memory
title: GPU memory ran out
category: gpu-oom
requires:
  - event:
      message:
        - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
        - '(?:CUDA|HIP|Cuda|cuda) (?:runtime |driver )?(?:error|Error|failure)\b.{0,200}out of memory'
        - 'Triton Error \[\w+\]: out of memory'
        - 'CUDA_ERROR_OUT_OF_MEMORY'
        - 'CUBLAS_STATUS_ALLOC_FAILED'
        - 'OutOfMemoryError: (?:Allocation on device|Tried to allocate)'
unless:
  - event:
      message: 'out of memory'
      frame: '\bin (?:load_model|load_weights|create_weights|_?initialize_model|load_single_module|process_weights_after_loading)\b'
mechanism: An allocation did not fit beside the weights, the KV cache and whatever else uses the GPU.
restart: recurs
workarounds:
  - action: Lower --mem-fraction-static to {value}, to leave more room beside the KV cache.
    engines: [sglang]
    set: {mem_fraction_static: {fact: mem_fraction_static, times: 0.9}}
    status: confirmed
    cost: A smaller KV cache, so fewer requests at once.
    source: https://docs.sglang.io/references/faq.html
  - action: If it fails in prefill, set --chunked-prefill-size 4096 (or 2048).
    engines: [sglang]
    set: {chunked_prefill_size: 4096}
    status: confirmed
    cost: Long prompts take longer.
    source: https://docs.sglang.io/references/faq.html
  - action: If it fails in decode, lower --max-running-requests to {value}.
    engines: [sglang]
    set: {max_running_requests: {fact: max_running_requests, times: 0.5}}
    status: confirmed
    cost: Lower peak throughput.
    source: https://docs.sglang.io/references/faq.html
  - action: Lower --gpu-memory-utilization to {value}, to leave more room beside the KV cache.
    engines: [vllm]
    set: {gpu_memory_utilization: {fact: gpu_memory_utilization, times: 0.9}}
    status: reported
    cost: A smaller KV cache. It cannot help if the weights alone fill the GPU.
    source: https://github.com/vllm-project/vllm/issues/17939
  - action: Lower --max-num-seqs or --max-model-len.
    engines: [vllm]
    status: confirmed
    cost: Fewer requests at once, or a shorter context.
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
  - action: Add --enforce-eager, which frees the memory of the CUDA graphs.
    engines: [vllm]
    set: {enforce_eager: true}
    status: confirmed
    cost: Slower decoding.
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
  - action: Lower kv_cache_config.free_gpu_memory_fraction or max_batch_size.
    engines: [tensorrt-llm]
    status: confirmed
    cost: A smaller KV cache, or smaller batches.
    source: https://build.nvidia.com/spark/trt-llm/troubleshooting.md
next_steps:
  - >-
    Check with `nvidia-smi` (or `rocm-smi`, `npu-smi info`) whether another process holds memory on that
    device.
examples:
  matches:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.50 GiB. GPU 1 has a total capacity of 79.11 GiB of which 1.02 GiB is free.
    - |
      torch.OutOfMemoryError: HIP out of memory. Tried to allocate 1.00 GiB.
    - |
      RuntimeError: CUDA error: out of memory
  misses:
    - |
      OSError: [Errno 12] Cannot allocate memory
