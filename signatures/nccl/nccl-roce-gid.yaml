schema_version: 1
id: nccl-roce-gid
title: NCCL cannot connect over RoCE
category: communication
refines: [nccl-call-failed, nccl-init-system-error]
requires:
  - event:
      message: 'Call to ibv_modify_qp failed with (?:error|\d+)'
mechanism: >-
  The usual reason is the wrong GID index for a RoCE v2 NIC, or a NIC that does not reach the other node.
restart: fails
workarounds:
  - action: >-
      With NCCL 2.21 or later, unset NCCL_IB_GID_INDEX; with an older one, set it to the RoCE v2 index that
      `show_gids` lists.
    unset: [env.NCCL_IB_GID_INDEX]
    status: confirmed
    source: https://github.com/NVIDIA/nccl/blob/648f223d290fe6c257b2db6cf05726dfc215e333/docs/userguide/source/troubleshooting/networking_troubleshooting.rst
  - action: Set NCCL_IB_DISABLE=1 to fall back to TCP.
    set: {env.NCCL_IB_DISABLE: 1}
    status: untested
    cost: Much slower across nodes.
examples:
  matches:
    - |
      node7:812:901 [0] misc/ibvwrap.cc:262 NCCL WARN Call to ibv_modify_qp failed with error Invalid argument
      RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      node7:812:901 [0] misc/ibvwrap.cc:262 NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory
