schema_version: 1
id: triton-shared-memory
title: A Triton kernel needs more on-chip shared memory than this GPU has
category: gpu-runtime
requires:
  - event:
      message: 'out of resource: shared memory'
mechanism: >-
  The kernel's tile configuration was chosen for a GPU with more shared memory a block. It concerns neither
  /dev/shm nor GPU RAM, and may appear only at some batch sizes.
restart: recurs
workarounds:
  - action: >-
      Use smaller block sizes or a lower num_stages for that kernel; for MoE, supply a configuration tuned
      on this GPU.
    status: reported
    source: https://github.com/sgl-project/sglang/issues/5995
  - action: If the kernel is an attention kernel, choose another attention backend.
    status: untested
  - action: For LoRA with MoE on ROCm, upgrade to vLLM 0.25.0 or later.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/pull/47209
sources:
  - https://github.com/sgl-project/sglang/issues/21782
examples:
  matches:
    - |
      triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 147456, Hardware limit: 101376. Reducing block sizes or `num_stages` may help.
  misses:
    - |
      OSError: [Errno 28] No space left on device: '/dev/shm/psm_1'
