schema_version: 1
id: nccl-p2p-acs-hang
title: The first collective between the GPUs never finishes
category: hang
role: detection
outcome: hang
refines: nccl-watchdog-timeout
requires:
  - event:
      message: 'Watchdog caught collective operation timeout: WorkNCCL\(SeqNum=1,'
  - event:
      message:
        - 'ACSCtl:.{0,80}(?:SrcValid|ReqRedir)\+'
        - 'Custom allreduce is disabled because it''s not supported on more than two PCIe-only GPUs'
      any_process: true
    says: the GPUs talk over PCIe
unless:
  - fact: {name: phase, is: serving}
  - fact: {name: nnodes, above: 1}
mechanism: >-
  On PCIe GPUs with IOMMU or ACS on, peer-to-peer is advertised, but the writes are diverted and never
  arrive. The GPUs stay at 100%.
restart: fails
workarounds:
  - action: Set NCCL_P2P_DISABLE=1.
    set: {env.NCCL_P2P_DISABLE: 1}
    status: confirmed
    cost: Transfers go through host memory.
    source: https://github.com/vllm-project/vllm/issues/14025
  - action: At TP 2, also add --disable-custom-all-reduce.
    engines: [vllm, sglang]
    set: {disable_custom_all_reduce: true}
    status: confirmed
    source: https://github.com/local-inference-lab/vllm/issues/262
  - action: Turn ACS off on the PCIe bridges.
    status: confirmed
    cost: It weakens the isolation of devices passed to virtual machines.
    source: https://github.com/NVIDIA/nccl/issues/2079
next_steps:
  - 'Run `sudo lspci -vvv | grep ACSCtl`: `SrcValid+` means that ACS is on.'
sources:
  - https://github.com/vllm-project/vllm/issues/9920
  - https://github.com/local-inference-lab/rtx6kpro/issues/15
examples:
  matches:
    - |
      WARNING 03-02 10:00:01 [custom_all_reduce.py:136] Custom allreduce is disabled because it's not supported on more than two PCIe-only GPUs.
      [rank1]:[E302 10:10:02.120034551 ProcessGroupNCCL.cpp:629] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600012 milliseconds before timing out.
  misses:
    - |
      [rank1]:[E302 10:10:02.120034551 ProcessGroupNCCL.cpp:629] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9120, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600012 milliseconds before timing out.
