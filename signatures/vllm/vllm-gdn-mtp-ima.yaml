schema_version: 1
id: vllm-gdn-mtp-ima
title: Illegal GPU memory access in a hybrid model's Gated DeltaNet backend
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message: 'illegal memory access was encountered'
      frame: 'backends/gdn_attn\.py in '
supports:
  - fact: {name: speculative_config.num_speculative_tokens}
    says: '{value} draft tokens'
mechanism: >-
  With MTP, at least two faults surface where this backend builds its metadata: one needs five or more draft
  tokens, the other appears with three and async scheduling.
restart: recurs
versions:
  - package: vllm
    affected: '>=0.19.1,<=0.27.1'
    source: https://github.com/vllm-project/vllm/issues/53726
workarounds:
  - action: Keep num_speculative_tokens at 4 or fewer in --speculative-config.
    engines: [vllm]
    status: confirmed
    cost: It cures only the form that needs five or more.
    source: https://github.com/vllm-project/vllm/issues/37035
  - action: Remove --speculative-config.
    engines: [vllm]
    unset: [speculative_config*]
    status: reported
    cost: No speculative decoding.
    source: https://github.com/vllm-project/vllm/issues/37035
  - action: Apply the earlier bounds patches.
    engines: [vllm]
    status: ineffective
    cost: They do not cure the form with three draft tokens.
    source: https://github.com/vllm-project/vllm/issues/53726
sources:
  - https://github.com/vllm-project/vllm/issues/37035
  - https://github.com/vllm-project/vllm/issues/53726
  - https://github.com/vllm-project/vllm/issues/40756
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/attention/backends/gdn_attn.py", line 188, in build
          spec_state_indices_tensor = block_table_tensor[spec_sequence_masks]
      torch.AcceleratorError: CUDA error: an illegal memory access was encountered
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/attention/backends/flash_attn.py", line 28, in build
          max_seq_len = int(seq_lens.max())
      torch.AcceleratorError: CUDA error: an illegal memory access was encountered
