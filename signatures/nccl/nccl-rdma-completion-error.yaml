schema_version: 1
id: nccl-rdma-completion-error
title: An RDMA transfer between nodes failed
category: communication
refines: peer-gone
requires:
  - event:
      message: 'NET/IB ?: Got completion (?:from peer \S{1,80} )?with (?:error |status=)'
mechanism: >-
  The NIC gave up on a transfer. Status 12 means that the peer did not acknowledge in time: a link flapped,
  the fabric drops packets, or the peer's process is gone.
restart: helps
next_steps:
  - >-
    Check first whether the peer named in the message failed earlier. If not, look at `ibstat` and the port
    error counters on both nodes, and run `ib_write_bw` between them.
sources:
  - https://github.com/NVIDIA/nccl/blob/648f223d290fe6c257b2db6cf05726dfc215e333/docs/userguide/source/troubleshooting/networking_troubleshooting.rst
examples:
  matches:
    - |
      node7:812:901 [0] transport/net_ib.cc:1295 NCCL WARN NET/IB : Got completion from peer 192.0.2.8<40122> with error 12, opcode 0, len 0, vendor err 129
      RuntimeError: NCCL error: remote process exited or there was a network error
  misses:
    - |
      RuntimeError: NCCL error: remote process exited or there was a network error
