schema_version: 1
id: oom-loading-weights
title: The weights do not fit in GPU memory
category: gpu-oom
requires:
  - event:
      message:
        - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
        - '(?:CUDA|HIP) error: out of memory'
  - event:
      message: 'out of memory'
      frame: '\bin (?:load_model|load_weights|create_weights|_?initialize_model|load_single_module|process_weights_after_loading)\b'
    says: the weights were being loaded
mechanism: >-
  Memory ran out while the model was being built or loaded, before any KV cache exists, so the KV-cache
  fractions cannot help. The model is too large for these GPUs, another process holds memory, or every rank
  landed on one device.
restart: fails
workarounds:
  - action: Split the model over more GPUs with --tensor-parallel-size.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
  - action: Split the model over more GPUs with --tp-size; with KTransformers, lower --kt-num-gpu-experts.
    engines: [sglang]
    status: untested
  - action: Split the model over more GPUs with --tp_size.
    engines: [tensorrt-llm]
    status: untested
  - action: Serve a quantised checkpoint.
    status: confirmed
    cost: Some accuracy.
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
next_steps:
  - >-
    Check `nvidia-smi` for other processes. If every rank's message says GPU 0, the ranks were not given
    separate devices.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/7818
  - https://github.com/kvcache-ai/ktransformers/issues/2053
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/worker/gpu_worker.py", line 539, in load_model
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/layers/linear.py", line 453, in create_weights
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB. GPU 0 has a total capacity of 23.64 GiB of which 210.00 MiB is free.
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/worker/gpu_worker.py", line 178, in execute_model
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
