schema_version: 1
id: nccl-init-hang
title: NCCL's first exchange never finishes
category: hang
outcome: hang
requires:
  - event:
      kind: stack
      frame: 'pynccl\.py(?::\d+)? in (?:PyNcclCommunicator\.)?__init__'
mechanism: >-
  The communicator's set-up or its first all-reduce waits for ever. On one host with PCIe GPUs, IOMMU or ACS
  usually diverts the peer-to-peer writes; across hosts, NCCL may have picked an interface that the others
  cannot reach.
restart: fails
workarounds:
  - action: On one host, set NCCL_P2P_DISABLE=1.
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
  - action: Across hosts, set NCCL_SOCKET_IFNAME to the interface that joins them.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
next_steps:
  - 'Rerun with NCCL_DEBUG=INFO, and run `sudo lspci -vvv | grep ACSCtl`: `SrcValid+` means that ACS is on.'
examples:
  matches:
    - |
      INFO 03-02 10:00:01 [pynccl.py:70] vLLM is using nccl==2.26.2
      Process 412: VLLM::Worker_TP0
      Python v3.12.9 (/usr/bin/python3.12)

      Thread 412 (active): "MainThread"
          synchronize (torch/cuda/streams.py:102)
          __init__ (vllm/distributed/device_communicators/pynccl.py:106)
          init_device (vllm/v1/worker/gpu_worker.py:180)
  misses:
    - |
      Process 412: VLLM::Worker_TP0
      Python v3.12.9 (/usr/bin/python3.12)

      Thread 412 (active): "MainThread"
          all_reduce (vllm/distributed/device_communicators/pynccl.py:126)
          execute_model (vllm/v1/worker/gpu_worker.py:280)
