schema_version: 1
id: nccl-memlock-limit
title: NCCL may not pin memory for RDMA
category: communication
refines: [nccl-call-failed, nccl-init-system-error]
requires:
  - event:
      message: 'Call to ibv_(?:reg_mr\w{0,8}|create_qp|create_cq) failed'
mechanism: >-
  InfiniBand and RoCE need pinned memory, and the limit on locked memory is low by default in containers and
  batch jobs.
restart: fails
workarounds:
  - action: >-
      Lift the limit: `memlock unlimited` in /etc/security/limits.conf, or `docker run --ulimit memlock=-1`;
      in Kubernetes, add the IPC_LOCK capability.
    status: confirmed
    source: https://github.com/NVIDIA/nccl/blob/648f223d290fe6c257b2db6cf05726dfc215e333/docs/userguide/source/troubleshooting/networking_troubleshooting.rst
next_steps:
  - Run `ulimit -l` inside the job; it should say `unlimited`.
examples:
  matches:
    - |
      node7:812:901 [0] misc/ibvwrap.cc:262 NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory
      RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      node7:812:901 [0] misc/ibvwrap.cc:262 NCCL WARN Call to ibv_modify_qp failed with error Invalid argument
