schema_version: 1
id: vllm-sampler-warmup-oom
title: GPU memory ran out while warming up the sampler
category: gpu-oom
refines: cuda-out-of-memory
requires:
  - event:
      message: '(?:CUDA|HIP) out of memory'
  - event:
      message: 'out of memory occurred when warming up (?:sampler|pooler)'
    says: vLLM was warming up the sampler
mechanism: >-
  Sorting full-vocabulary logits for every request slot needs memory that the KV cache and the graphs
  already took.
restart: fails
workarounds:
  - action: Lower --max-num-seqs to {value}.
    engines: [vllm]
    set: {max_num_seqs: {fact: max_num_seqs, times: 0.5}}
    status: reported
    cost: Fewer requests at once.
    source: https://github.com/vllm-project/vllm/issues/17939
  - action: Lower --gpu-memory-utilization to {value}.
    engines: [vllm]
    set: {gpu_memory_utilization: {fact: gpu_memory_utilization, times: 0.9}}
    status: reported
    cost: A smaller KV cache.
    source: https://github.com/vllm-project/vllm/issues/17939
sources:
  - https://github.com/vllm-project/vllm/issues/27508
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/worker/gpu_model_runner.py", line 661, in _dummy_sampler_run
      RuntimeError: CUDA out of memory occurred when warming up sampler with 1024 dummy requests. Please try lowering `max_num_seqs` or `gpu_memory_utilization` when initializing the engine.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
