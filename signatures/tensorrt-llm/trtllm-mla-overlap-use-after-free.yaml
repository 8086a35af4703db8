schema_version: 1
id: trtllm-mla-overlap-use-after-free
title: Illegal GPU memory access with overlapped MLA streams
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message:
        - 'illegal memory access was encountered'
        - 'CUDA_ERROR_ILLEGAL_ADDRESS'
      frame:
        - 'tensorrt_llm/'
        - 'q_b_proj'
supports:
  - fact: {name: max_batch_size, above: 1024}
    says: decode batches up to {value}
  - fact: {name: model, matches: '(?i)deepseek.?v4'}
    says: the model is {value}
unless:
  - fact: {name: model, matches: '(?i)deepseek.?(?:r1|v[23])|kimi'}
mechanism: >-
  With MLA work overlapped on two streams, the allocator hands a tensor's memory out again while the other
  stream still reads it. It was seen with DeepSeek-V4 and decode batches above 1024.
restart: recurs
workarounds:
  - action: Set TRTLLM_MLA_EXTRA_OVERLAP=0.
    engines: [tensorrt-llm]
    set: {env.TRTLLM_MLA_EXTRA_OVERLAP: 0}
    status: confirmed
    cost: The streams no longer overlap.
    source: https://github.com/NVIDIA/TensorRT-LLM/pull/15265
  - action: Use a build with the stream-lifetime fix (PR 15265).
    engines: [tensorrt-llm]
    status: confirmed
    source: https://github.com/NVIDIA/TensorRT-LLM/pull/15265
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/pyexecutor/model_engine.py", line 514, in _capture_generation_cuda_graphs
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/modules/attention.py", line 395, in forward_impl
          q = self.q_b_proj(q)
      RuntimeError: CUDA driver error: 700 (CUDA_ERROR_ILLEGAL_ADDRESS, an illegal memory access was encountered)
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/layers/mla.py", line 483, in forward
          q = self.q_b_proj(q)
      RuntimeError: CUDA error: an illegal memory access was encountered
