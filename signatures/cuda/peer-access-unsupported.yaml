schema_version: 1
id: peer-access-unsupported
title: The GPUs cannot access each other's memory
category: gpu-runtime
requires:
  - event:
      message: '(?:CUDA|Cuda) error.{0,200}peer access is not supported between these two devices'
mechanism: >-
  The custom all-reduce maps its peers' memory, and consumer cards such as the RTX 4090 do not allow that.
restart: fails
workarounds:
  - action: Add --enable-p2p-check.
    engines: [sglang]
    set: {enable_p2p_check: true}
    status: confirmed
    cost: A slower start.
    source: https://github.com/sgl-project/sglang/pull/599
  - action: Add --disable-custom-all-reduce.
    engines: [vllm, sglang]
    set: {disable_custom_all_reduce: true}
    status: untested
    cost: Slightly slower all-reduce.
examples:
  matches:
    - |
      RuntimeError: CUDA error: peer access is not supported between these two devices
  misses:
    - |
      node7:812:901 [1] transport/shm.cc:590 NCCL WARN Cuda failure 217 'peer access is not supported between these two devices'
