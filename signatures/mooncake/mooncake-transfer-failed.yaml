schema_version: 1
id: mooncake-transfer-failed
title: An RDMA transfer of the KV cache failed
category: communication
outcome: error
requires:
  - event:
      message:
        - 'Process failed for slice.{0,300}(?:local protection error|retry counter exceeded|remote access error)'
        - 'local protection error'
mechanism: >-
  The NIC rejected a transfer, and Mooncake then marks the whole session as failed. The decode side only
  learns that the transfer failed; the HTTP status can still be 200.
restart: helps
workarounds:
  - action: Use --disaggregation-transfer-backend nixl.
    engines: [sglang]
    set: {disaggregation_transfer_backend: nixl}
    status: confirmed
    source: https://github.com/sgl-project/sglang/issues/23272
next_steps:
  - Join the prefill and decode logs by the request's bootstrap_room.
sources:
  - https://github.com/kvcache-ai/Mooncake/issues/851
examples:
  matches:
    - |
      E0611 09:14:02.120034 4120 worker_pool.cpp:281] Worker: Process failed for slice (opcode: 1, length: 8192, retry_cnt: 0): local protection error
  misses:
    - |
      E0611 09:14:02.120034 4120 tcp_transport.cpp:136] Session::writeBody failed. Error: Bad address (value: 14)
