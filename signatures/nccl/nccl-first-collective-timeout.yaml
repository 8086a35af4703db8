schema_version: 1
id: nccl-first-collective-timeout
title: The first, one-element all-reduce timed out
category: hang
role: detection
outcome: hang
refines: nccl-watchdog-timeout
requires:
  - event:
      message: 'Watchdog caught collective operation timeout: WorkNCCL\(SeqNum=1, OpType=ALLREDUCE, NumelIn=1,'
unless:
  - fact: {name: phase, is: serving}
mechanism: >-
  This group never completed an exchange. Either a rank did not get this far, or the path between the GPUs
  does not work: diverted peer-to-peer writes on one PCIe host, or the wrong interface across hosts.
restart: fails
workarounds:
  - action: On one host with PCIe GPUs, set NCCL_P2P_DISABLE=1.
    set: {env.NCCL_P2P_DISABLE: 1}
    status: confirmed
    cost: Transfers go through host memory.
    source: https://github.com/vllm-project/vllm/issues/14025
  - action: Across hosts, set NCCL_SOCKET_IFNAME to the interface that joins them.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      [rank1]:[E302 10:10:02.120034551 ProcessGroupNCCL.cpp:629] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600012 milliseconds before timing out.
  misses:
    - |
      [rank1]:[E302 10:10:02.120034551 ProcessGroupNCCL.cpp:629] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=12, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600012 milliseconds before timing out.
