schema_version: 1
id: oom-while-serving
title: GPU memory ran out in a forward pass
category: gpu-oom
refines: cuda-out-of-memory
requires:
  - event:
      message: '(?:CUDA|HIP|NPU|XPU) out of memory'
  - fact: {name: phase, is: serving}
unless:
  - event:
      message: 'out of memory'
      frame: '\bin (?:load_model|load_weights|create_weights|_?initialize_model|profile_run|capture_model|capture_one_batch_size)\b'
mechanism: >-
  Transient tensors of a long prefill, a big decode batch or input logprobs outgrew what is left beside the
  pools. It is fragmentation only if the reserved-but-unallocated figure exceeds the request.
restart: recurs
workarounds:
  - action: If it fails in prefill, set --chunked-prefill-size 4096 (or 2048).
    engines: [sglang]
    set: {chunked_prefill_size: 4096}
    status: confirmed
    cost: Long prompts take longer.
    source: https://docs.sglang.io/references/faq.html
  - action: Lower --mem-fraction-static to {value}, to leave more room beside the KV cache.
    engines: [sglang]
    set: {mem_fraction_static: {fact: mem_fraction_static, times: 0.9}}
    status: confirmed
    cost: A smaller KV cache, so fewer requests at once.
    source: https://docs.sglang.io/references/faq.html
  - action: If it fails in decode, lower --max-running-requests to {value}.
    engines: [sglang]
    set: {max_running_requests: {fact: max_running_requests, times: 0.5}}
    status: confirmed
    cost: Lower peak throughput.
    source: https://docs.sglang.io/references/faq.html
  - action: If requests ask for input logprobs, set logprob_start_len in them to cover only what is needed.
    engines: [sglang]
    status: confirmed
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
  - action: If much is reserved but unallocated, set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.
    set: {env.PYTORCH_CUDA_ALLOC_CONF: 'expandable_segments:True'}
    status: reported
    cost: It breaks the custom all-reduce, Mooncake's memory registration and CUDA IPC in containers.
    source: https://github.com/vllm-project/vllm/issues/24436
examples:
  matches:
    - |
      [2026-03-02 11:00:00] The server is fired up and ready to roll!
      [2026-03-02 11:20:41 TP0] Scheduler hit an exception: Traceback (most recent call last):
        File "/opt/sglang/srt/layers/logits_processor.py", line 410, in forward
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 4.64 GiB. Of the allocated memory 72.10 GiB is allocated by PyTorch, and 5.20 GiB is reserved by PyTorch but unallocated.
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/worker/gpu_worker.py", line 539, in load_model
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
