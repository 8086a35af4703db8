schema_version: 1
id: rocm-aiter-moe-fault
title: AITER's fused MoE kernel runs out of bounds
category: gpu-fault
outcome: crash
refines: rocm-aiter-on-fault
requires:
  - event:
      message:
        - 'Memory access fault by GPU node-'
        - 'HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION'
  - event:
      message:
        - 'Kernel Name: _ZN5aiter\d+fmoe_'
        - '\[aiter\] .{0,200}(?:fmoe|module_moe)'
        - 'Using AITER \w+ MoE backend'
        - '\[fused_moe\] using \dstage'
      any_process: true
    says: AITER's fused MoE kernel is in use
mechanism: >-
  With FP8 MoE and expert parallelism on MI300X to MI355X, the kernel faults for some shapes, and the
  runtime aborts with no traceback. The node number is not a rank.
restart: recurs
workarounds:
  - action: Set VLLM_ROCM_USE_AITER_MOE=0.
    engines: [vllm]
    set: {env.VLLM_ROCM_USE_AITER_MOE: 0}
    status: confirmed
    cost: Slower MoE layers.
    source: https://github.com/vllm-project/vllm/issues/43605
  - action: Set --max-num-batched-tokens 4096.
    engines: [vllm]
    set: {max_num_batched_tokens: 4096}
    status: confirmed
    cost: Long prompts take longer.
    source: https://github.com/ROCm/aiter/issues/2187
  - action: Set AITER_ENABLE_VSKIP=0.
    set: {env.AITER_ENABLE_VSKIP: 0}
    status: reported
    source: https://github.com/ROCm/aiter/issues/1143
examples:
  matches:
    - |
      INFO 03-01 09:00:04 [fp8.py:259] Using AITER Fp8 MoE backend out of potential backends
      Memory access fault by GPU node-4 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
    - |
      [aiter] import [module_moe_asm] under /opt/aiter/jit/module_moe_asm.so
      Memory access fault by GPU node-4 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
  misses:
    - |
      Memory access fault by GPU node-4 (Agent handle: 0x55d0c1a2b3c0) on address 0x7f11a0000000. Reason: Unknown.
