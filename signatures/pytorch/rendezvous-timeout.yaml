schema_version: 1
id: rendezvous-timeout
title: Not every rank reached the rendezvous
category: communication
role: detection
requires:
  - event:
      kind: [exception, abort, error]
      message:
        - 'Timed out after \d+ seconds waiting for clients'
        - 'The client socket has timed out after \d+m?s while trying to connect'
        - 'Timed out initializing process group in store based barrier'
        - 'wait timeout after \d+ms, keys: \S{0,80}(?:/default_pg/|/cpu/)'
mechanism: >-
  The ranks meet at one address and port before they start. One of them was never launched, failed first,
  was given another address or world size, or is cut off by a firewall.
restart: fails
workarounds:
  - action: >-
      Give every node the same rendezvous address and node count and its own node rank, and open that port
      between them.
    status: untested
  - action: If the address in the message is the wrong one of several, set VLLM_HOST_IP on each node.
    engines: [vllm]
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
next_steps:
  - Add the other nodes' logs, and test the address from each with `nc -z HOST PORT`.
examples:
  matches:
    - |
      torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 8/16 clients joined.
    - |
      torch.distributed.DistStoreError: wait timeout after 4000ms, keys: /default_pg/0//cpu//0/0
  misses:
    - |
      torch.distributed.DistNetworkError: Connection reset by peer
