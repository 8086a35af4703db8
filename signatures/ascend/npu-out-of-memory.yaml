schema_version: 1
id: npu-out-of-memory
title: NPU memory ran out
category: gpu-oom
refines: [cuda-out-of-memory, oom-while-serving]
requires:
  - event:
      message: 'NPU out of memory'
unless:
  - event:
      message: 'out of memory'
      frame: '\bin (?:load_model|load_weights|create_weights|_?initialize_model|capture_model|capture_one_batch_size)\b'
mechanism: >-
  An allocation did not fit beside the weights and the KV cache. Changing batch shapes fragment the NPU's
  memory.
restart: recurs
workarounds:
  - action: Lower --mem-fraction-static to {value}, to leave more room beside the KV cache.
    engines: [sglang]
    set: {mem_fraction_static: {fact: mem_fraction_static, times: 0.9}}
    status: confirmed
    cost: A smaller KV cache, so fewer requests at once.
    source: https://docs.sglang.io/references/faq.html
  - action: Lower --gpu-memory-utilization or --max-model-len.
    engines: [vllm]
    status: confirmed
    cost: A smaller KV cache, or a shorter context.
    source: https://github.com/vllm-project/vllm-ascend/blob/0245d4b7f18e735da35de32f9439830324ce77c0/docs/source/faqs.md
  - action: Set PYTORCH_NPU_ALLOC_CONF=expandable_segments:True.
    set: {env.PYTORCH_NPU_ALLOC_CONF: 'expandable_segments:True'}
    status: confirmed
    cost: It only helps against fragmentation.
    source: https://github.com/vllm-project/vllm-ascend/blob/0245d4b7f18e735da35de32f9439830324ce77c0/docs/source/faqs.md
next_steps:
  - Check with `npu-smi info` whether another process holds memory on that device.
examples:
  matches:
    - |
      RuntimeError: NPU out of memory. Tried to allocate 1.00 GiB (NPU 0; 60.96 GiB total capacity)
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
