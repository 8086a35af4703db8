schema_version: 1
id: nixl-side-channel-host
title: The NIXL handshake reached the wrong engine
category: communication
outcome: error
requires:
  - event:
      message: 'Remote NIXL agent engine ID mismatch'
mechanism: >-
  The prefill worker advertises the address of its side channel. Left at the default, the decode worker
  connects to its own host and meets itself.
restart: fails
workarounds:
  - action: Set VLLM_NIXL_SIDE_CHANNEL_HOST on each worker to an address that the others can reach.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/27083
examples:
  matches:
    - |
      RuntimeError: Remote NIXL agent engine ID mismatch. Expected 11aa_dp0,received 22bb_dp0.
  misses:
    - |
      RuntimeError: NIXL compatibility hash mismatch. Local: 11aa, Remote: 22bb.
