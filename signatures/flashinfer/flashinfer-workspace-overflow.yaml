schema_version: 1
id: flashinfer-workspace-overflow
title: FlashInfer's workspace buffer is too small
category: gpu-runtime
requires:
  - event:
      message: '(?:Buffer overflow when allocating|Failed to allocate) memory for batch_\w+'
mechanism: >-
  A fixed scratch buffer is too small for this many heads or this batch size. The GPU itself is not full.
restart: recurs
workarounds:
  - action: Raise VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE (in bytes) above the size in the message.
    engines: [vllm]
    status: confirmed
    cost: That much more GPU memory.
    source: https://github.com/vllm-project/vllm/pull/28269
  - action: Upgrade to vLLM 0.26.0 or later, which sizes the buffer from the batch and the heads.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/pull/48428
  - action: Raise SGLANG_FLASHINFER_WORKSPACE_SIZE (in bytes) above the size in the message.
    engines: [sglang]
    status: untested
    cost: That much more GPU memory.
  - action: Use --attention-backend triton.
    engines: [sglang]
    set: {attention_backend: triton}
    status: untested
    cost: Slower attention.
sources:
  - https://github.com/vllm-project/vllm/issues/40023
  - https://github.com/sgl-project/sglang/issues/2102
examples:
  matches:
    - |
      RuntimeError: Buffer overflow when allocating memory for batch_prefill_tmp_v with size 536870912 and alignment 16, but only 413138944 bytes available in AlignedAllocator.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 512.00 MiB.
