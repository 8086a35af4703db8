schema_version: 1
id: sglang-pd-timeout
title: The prefill and decode workers timed out waiting for each other
category: hang
role: detection
outcome: error
requires:
  - event:
      message:
        - 'timed out after [\d.]+s in KVPoll\.(?:Bootstrapping|WaitingForInput)'
        - 'Some requests fail to receive KV Cache transfer done signal'
        - 'Some requests timed out when bootstrapping'
mechanism: >-
  One side never got its counterpart's half of the handshake, whether from queueing at a high request rate
  or because it was lost.
restart: helps
workarounds:
  - action: For plain overload, raise SGLANG_DISAGGREGATION_BOOTSTRAP_TIMEOUT on the prefill worker.
    engines: [sglang]
    set: {env.SGLANG_DISAGGREGATION_BOOTSTRAP_TIMEOUT: 600}
    status: confirmed
    cost: Where the handshake is lost, even 1200 did not help.
    source: https://github.com/sgl-project/sglang/pull/7846
  - action: Set SGLANG_DISAGGREGATION_WAITING_TIMEOUT=600 on the decode worker.
    engines: [sglang]
    set: {env.SGLANG_DISAGGREGATION_WAITING_TIMEOUT: 600}
    status: reported
    cost: Where the handshake is lost, even 1200 did not help.
    source: https://github.com/sgl-project/sglang/issues/9926
next_steps:
  - Add the other worker's log, and look there for the same bootstrap_room.
sources:
  - https://github.com/sgl-project/sglang/issues/10204
  - https://github.com/sgl-project/sglang/issues/10110
examples:
  matches:
    - |
      [2025-09-08 10:05:00 TP0] Decode transfer failed for request rank=0 with exception KVTransferError(bootstrap_room=41): Request 41 timed out after 300.0s in KVPoll.WaitingForInput
  misses:
    - |
      [2025-09-08 10:05:00 TP0] Decode transfer failed for request rank=0 with exception KVTransferError(bootstrap_room=41): Failed to get kvcache from prefill instance, it might be dead
