schema_version: 1
id: nccl-startup-stall
title: Start-up stops at NCCL's first exchange
category: hang
outcome: hang
requires:
  - event:
      message: '(?:vLLM|sglang) is using nccl=='
  - event:
      message:
        - 'ACSCtl:.{0,80}(?:SrcValid|ReqRedir)\+'
        - 'No available shared memory broadcast block found'
      any_process: true
    says: the wait or its likely cause is shown
unless:
  - event:
      message:
        - 'Starting to load model'
        - 'Loading model weights took'
        - 'Model loading took'
        - 'Load weight (?:begin|end)'
        - 'Init torch distributed ends'
        - 'torch\.compile takes'
      any_process: true
  - event:
      kind: [exception, signal, abort, status, request, stack]
      any_process: true
  - fact: {name: phase, is: serving}
mechanism: >-
  The log ends where NCCL sets up its communicator, before any weights are loaded. On PCIe GPUs with IOMMU
  or ACS on, peer-to-peer is advertised, but the writes are diverted and never arrive; the GPUs stay at
  100%.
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
  - 'Rerun with NCCL_DEBUG=INFO, and run `sudo lspci -vvv | grep ACSCtl`: `SrcValid+` means that ACS is on.'
sources:
  - https://github.com/vllm-project/vllm/issues/9920
  - https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      INFO 03-02 10:00:01 [pynccl.py:70] vLLM is using nccl==2.26.2
      $ sudo lspci -vvv | grep ACSCtl
                      ACSCtl: SrcValid+ TransBlk- ReqRedir+ CmpltRedir+ UpstreamFwd+ EgressCtrl- DirectTrans-
  misses:
    - |
      INFO 03-02 10:00:01 [pynccl.py:70] vLLM is using nccl==2.26.2
      INFO 03-02 10:00:03 [gpu_model_runner.py:1595] Starting to load model /models/llama...
      INFO 03-02 10:01:03 [shm_broadcast.py:542] No available shared memory broadcast block found in 60 seconds.
    - |
      INFO 03-02 10:00:01 [pynccl.py:70] vLLM is using nccl==2.26.2
