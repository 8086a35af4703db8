schema_version: 1
id: rocm-aiter-on-fault
title: Illegal memory access on an AMD GPU with AITER on
category: gpu-fault
outcome: crash
refines: rocm-memory-fault
requires:
  - event:
      message:
        - 'Memory access fault by GPU node-'
        - 'HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION'
  - fact: {name: env.VLLM_ROCM_USE_AITER}
    says: AITER's kernels are on
unless:
  - fact: {name: env.VLLM_ROCM_USE_AITER_MOE, is: false}
restart: recurs
workarounds:
  - action: For an MoE model, set VLLM_ROCM_USE_AITER_MOE=0.
    engines: [vllm]
    set: {env.VLLM_ROCM_USE_AITER_MOE: 0}
    status: confirmed
    cost: Slower MoE layers. The log does not show that the MoE kernel is the one at fault.
    source: https://github.com/vllm-project/vllm/issues/43605
  - action: Set VLLM_ROCM_USE_AITER=0.
    engines: [vllm]
    set: {env.VLLM_ROCM_USE_AITER: 0}
    status: untested
    cost: Slower kernels throughout.
examples:
  matches:
    - |
      VLLM_ROCM_USE_AITER=1 vllm serve /models/qwen-fp8 -tp 8
      Memory access fault by GPU node-4 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
  misses:
    - |
      VLLM_ROCM_USE_AITER=0 vllm serve /models/qwen-fp8 -tp 8
      Memory access fault by GPU node-4 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
