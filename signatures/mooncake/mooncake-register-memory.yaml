schema_version: 1
id: mooncake-register-memory
title: The NIC cannot register the KV cache's memory
category: communication
requires:
  - event:
      message:
        - 'Failed to register memory.{0,100}(?:Bad address|Cannot allocate memory|Invalid argument)'
        - 'DMA BUF supported required for GPU RDMA'
supports:
  - fact: {name: env.PYTORCH_CUDA_ALLOC_CONF, matches: 'expandable_segments:True'}
    says: expandable segments are on
  - fact: {name: disaggregation_mode, matches: prefill|decode}
    says: a {value} worker
mechanism: >-
  RDMA must pin the KV pool. That fails without GPUDirect support, for memory from expandable segments, or
  for too large a region.
restart: fails
workarounds:
  - action: Drop expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF.
    unset: [env.PYTORCH_CUDA_ALLOC_CONF]
    status: confirmed
    cost: It worked for one reporter and not for another.
    source: https://github.com/kvcache-ai/Mooncake/issues/351
  - action: 'Load the GPUDirect module on the host: `modprobe nvidia_peermem`.'
    status: reported
    source: https://github.com/kvcache-ai/Mooncake/issues/351
  - action: For "Cannot allocate memory [12]", lower global_segment_size.
    status: confirmed
    source: https://github.com/kvcache-ai/Mooncake/issues/1382
  - action: Run the server with root rights.
    status: reported
    source: https://github.com/kvcache-ai/Mooncake/issues/281
examples:
  matches:
    - |
      E0611 09:14:02.120034 4120 rdma_context.cpp:198] Failed to register memory 0x7f2a40000000: Bad address [14]
      RuntimeError: Mooncake memory registration failed.
  misses:
    - |
      OSError: [Errno 14] Bad address
