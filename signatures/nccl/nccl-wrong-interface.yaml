schema_version: 1
id: nccl-wrong-interface
title: NCCL cannot reach the other nodes on the interface that it chose
category: communication
refines: [nccl-call-failed, nccl-init-system-error]
requires:
  - event:
      message:
        - 'Bootstrap ?: no socket interface found'
        - 'socket\w{0,20}: [Cc]onnect(?:ion)? to \S{1,80} failed ?: (?:No route to host|Network is unreachable|Connection timed out|Software caused connection abort)'
mechanism: >-
  NCCL takes any interface that is up, even one that does not join the nodes, such as a Docker bridge.
  NCCL_SOCKET_IFNAME may also name one that this node lacks.
restart: fails
workarounds:
  - action: Set NCCL_SOCKET_IFNAME on every node to the interface that joins them.
    status: confirmed
    source: https://github.com/NVIDIA/nccl/blob/648f223d290fe6c257b2db6cf05726dfc215e333/docs/userguide/source/troubleshooting/networking_troubleshooting.rst
examples:
  matches:
    - |
      node7:812:812 [0] bootstrap.cc:45 NCCL WARN Bootstrap : no socket interface found
      RuntimeError: NCCL error: internal error - please report this issue to the NCCL developers
  misses:
    - |
      RuntimeError: NCCL error: internal error - please report this issue to the NCCL developers
