schema_version: 1
id: mooncake-tcp-bad-address
title: Mooncake's TCP transport cannot send the KV cache
category: communication
outcome: error
requires:
  - event:
      message: 'Session::(?:write|read)Body failed\. (?:Attempt to .{0,80}\. )?Error: Bad address'
mechanism: >-
  Mooncake fell back to TCP and probably handed a GPU pointer to a plain socket call. It was reported on
  SGLang builds of mid-2025, at the first request.
restart: fails
versions:
  - package: mooncake
    fixed: 0.3.7
    source: https://github.com/kvcache-ai/Mooncake/pull/937
workarounds:
  - action: >-
      Upgrade mooncake-transfer-engine to 0.3.7 or later, whose TCP transport copies GPU memory through the
      host.
    status: confirmed
    cost: A build from source needs -DUSE_CUDA=ON.
    source: https://github.com/kvcache-ai/Mooncake/pull/702
  - action: Give both workers an RDMA device with --disaggregation-ib-device.
    engines: [sglang]
    status: untested
  - action: Use --disaggregation-transfer-backend nixl.
    engines: [sglang]
    set: {disaggregation_transfer_backend: nixl}
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/7118
  - https://github.com/sgl-project/sglang/issues/7338
examples:
  matches:
    - |
      E0611 09:14:02.120034 4120 tcp_transport.cpp:136] Session::writeBody failed. Error: Bad address (value: 14), total_transferred_bytes_: 0
    - |
      E0918 09:14:02.120034 4120 tcp_transport.cpp:151] Session::writeBody failed. Attempt to write data 0x7f2a40000000 using buffer 0x7f2a40000000. Error: Bad address (value: 14), total_transferred_bytes_: 0
  misses:
    - |
      E0611 09:14:02.120034 4120 rdma_context.cpp:198] Failed to register memory 0x7f2a40000000: Bad address [14]
