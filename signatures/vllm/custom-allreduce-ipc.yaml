schema_version: 1
id: custom-allreduce-ipc
title: The custom all-reduce cannot share a graph's buffers
category: gpu-runtime
outcome: crash
requires:
  - event:
      message: 'Cuda error .{0,200}custom_all_reduce(?:_hip)?\.cuh:\d+ ''invalid argument'''
supports:
  - fact: {name: env.PYTORCH_CUDA_ALLOC_CONF, matches: 'expandable_segments:True'}
    says: expandable segments are on
  - fact: {name: tp_size, above: 1}
    says: TP {value}
mechanism: >-
  After graph capture the workers exchange IPC handles. Memory from expandable segments cannot be exported
  that way, and the check exits the process on the spot, with no traceback.
restart: fails
workarounds:
  - action: Drop expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF.
    unset: [env.PYTORCH_CUDA_ALLOC_CONF, env.PYTORCH_ALLOC_CONF]
    status: confirmed
    cost: More fragmentation of GPU memory.
    source: https://github.com/vllm-project/vllm/issues/42609
  - action: Add --disable-custom-all-reduce.
    engines: [vllm, sglang]
    set: {disable_custom_all_reduce: true}
    status: confirmed
    cost: Slightly slower all-reduce.
    source: https://github.com/vllm-project/vllm/pull/56193
  - action: Add --enforce-eager.
    engines: [vllm]
    set: {enforce_eager: true}
    status: confirmed
    cost: Slower decoding.
    source: https://github.com/vllm-project/vllm/issues/5613
sources:
  - https://github.com/vllm-project/vllm/pull/55135
examples:
  matches:
    - |
      Failed: Cuda error /workspace/csrc/custom_all_reduce.cuh:455 'invalid argument'
    - |
      Failed: Cuda error /app/vllm/csrc/custom_all_reduce_hip.cuh:455 'invalid argument'
  misses:
    - |
      Failed: Cuda error /workspace/csrc/custom_all_reduce.cuh:455 'an illegal memory access was encountered'
