schema_version: 1
id: trtllm-dsv4-mtp-startup-replay
title: Illegal GPU memory access in warm-up with MTP and attention DP
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message:
        - 'illegal memory access was encountered'
        - 'CUDA_ERROR_ILLEGAL_ADDRESS'
  - fact: {name: model, matches: '(?i)deepseek.?v4'}
    says: the model is {value}
  - fact: {name: speculative_config.decoding_type, is: MTP}
    says: MTP is on
  - fact: {name: enable_attention_dp}
    says: attention DP is on
  - event:
      message:
        - 'CUDA graph warmup for batch size'
        - 'Failed to initialize executor on rank'
      any_process: true
    says: the executor was warming up
unless:
  - fact: {name: phase, is: serving}
mechanism: >-
  Graph replay faults on all ranks during warm-up, probably over the draft model's KV bookkeeping. Without
  attention DP the same setup fails with an AttributeError on `_num_tables`.
restart: fails
workarounds:
  - action: 'Turn MTP off: remove speculative_config.'
    engines: [tensorrt-llm]
    unset: [speculative_config*]
    status: confirmed
    cost: No speculative decoding.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/17025
  - action: Toggle enable_attention_dp.
    engines: [tensorrt-llm]
    status: ineffective
    cost: It swaps one error for the other.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/17025
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/17024
  - https://github.com/NVIDIA/TensorRT-LLM/issues/17025
examples:
  matches:
    - |
      trtllm-serve deepseek-ai/DeepSeek-V4-Pro --tp_size 8 --extra_llm_api_options options.yaml
      enable_attention_dp: true
      speculative_config:
        decoding_type: MTP
      [07/28/2026-10:02:11] [TRT-LLM] [I] Run generation-only CUDA graph warmup for batch size=64
      [07/28/2026-10:02:12] [TRT-LLM] [E] Failed to initialize executor on rank 2: CUDA error: an illegal memory access was encountered
  misses:
    - |
      trtllm-serve deepseek-ai/DeepSeek-V4-Pro --tp_size 8
      [07/28/2026-10:02:12] [TRT-LLM] [E] Failed to initialize executor on rank 2: CUDA error: an illegal memory access was encountered
