schema_version: 1
id: vllm-hybrid-mtp-ima
title: Illegal GPU memory access in a hybrid Qwen model with MTP
category: gpu-fault
role: detection
refines: vllm-gdn-mtp-ima
requires:
  - event:
      message: 'illegal memory access was encountered'
  - fact: {name: model, matches: '(?i)qwen-?3[._-]?(?:[56]\b|next)'}
    says: '{value} is a hybrid model'
  - fact: {name: speculative_config.method, matches: 'mtp'}
    says: MTP is on
unless:
  - event: {frame: 'backends/gdn_attn\.py in ', any_process: true}
  - fact: {name: phase, is: startup}
mechanism: >-
  The traceback shows only where the fault was noticed. With this model family and MTP it is probably one of
  the known faults of the Gated DeltaNet backend under load.
restart: recurs
examples:
  matches:
    - |
      INFO 05-02 10:00:00 [utils.py:233] non-default args: {'model': 'Qwen/Qwen3.5-27B', 'speculative_config': {'method': 'mtp', 'num_speculative_tokens': 5}}
      INFO:     Application startup complete.
      RuntimeError: CUDA error: an illegal memory access was encountered
  misses:
    - |
      INFO 05-02 10:00:00 [utils.py:233] non-default args: {'model': 'deepseek-ai/DeepSeek-V3', 'speculative_config': {'method': 'mtp', 'num_speculative_tokens': 5}}
      RuntimeError: CUDA error: an illegal memory access was encountered
