schema_version: 1
id: flashinfer-shape-unsupported
title: FlashInfer has no kernel for this attention shape
category: gpu-runtime
requires:
  - event:
      message:
        - 'Invalid configuration ?: (?:NUM_MMA_Q|num_frags_x)='
        - 'Unsupported (?:head_dim|group_size|max_mma_kv): \d+'
        - 'failed to dispatch (?:head_dim|group_size) \d+'
mechanism: >-
  Its attention kernels are built for certain head sizes and query-to-KV head ratios, and must fit the GPU's
  shared memory. This model's shape is not among them.
restart: fails
workarounds:
  - action: Use --attention-backend triton.
    engines: [sglang]
    set: {attention_backend: triton}
    status: confirmed
    cost: Slower attention.
    source: https://github.com/sgl-project/sglang/issues/25914
  - action: Choose another attention backend than FlashInfer, or leave the choice to vLLM.
    engines: [vllm]
    unset: [env.VLLM_ATTENTION_BACKEND, attention_backend]
    status: untested
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/1048
  - https://github.com/flashinfer-ai/flashinfer/issues/528
  - https://github.com/sgl-project/sglang/pull/4064
examples:
  matches:
    - |
      RuntimeError: FlashInfer Internal Error: Invalid configuration : NUM_MMA_Q=1 NUM_MMA_D_QK=32 NUM_MMA_D_VO=32 NUM_MMA_KV=1 NUM_WARPS_Q=4 NUM_WARPS_KV=1
  misses:
    - |
      RuntimeError: CUDA error: invalid configuration argument
