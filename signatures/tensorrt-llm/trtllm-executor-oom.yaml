schema_version: 1
id: trtllm-executor-oom
title: A component of the executor does not fit in GPU memory
category: gpu-oom
refines: cuda-out-of-memory
requires:
  - event:
      message:
        - 'CUDA out of memory'
        - 'out of memory \('
        - 'Executor creation failed due to insufficient GPU memory'
  - event:
      message: 'Executor creation failed due to insufficient GPU memory'
      any_process: true
    says: the executor could not be created
mechanism: >-
  The message names the component and gives the free memory around each. An absurd request, far above the
  card's size, points to a sizing setting rather than to the model.
restart: fails
workarounds:
  - action: 'Lower --max_seq_len, --max_batch_size or --max_num_tokens: buffers are sized from them.'
    engines: [tensorrt-llm]
    status: untested
  - action: 'Try another parallel layout: in one report TP4/EP4 started where TP8/EP8 did not.'
    engines: [tensorrt-llm]
    status: confirmed
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/5872
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/8642
examples:
  matches:
    - |
      RuntimeError: Executor creation failed due to insufficient GPU memory.
  misses:
    - |
      RuntimeError: Executor worker returned error
