schema_version: 1
id: rccl-ipc-handle-failed
title: RCCL cannot share GPU memory between the ranks
category: communication
refines: nccl-call-failed
requires:
  - event:
      message: 'hipIpcGetMemHandle failed ?: invalid argument'
mechanism: >-
  ROCm has two ways to export memory to another process, and the one chosen does not work with this kernel
  and driver. vLLM's ROCm images select the legacy one.
restart: fails
workarounds:
  - action: Set HSA_ENABLE_IPC_MODE_LEGACY=0.
    set: {env.HSA_ENABLE_IPC_MODE_LEGACY: 0}
    status: confirmed
    source: https://github.com/ROCm/rocm-systems/issues/2209
  - action: Set NCCL_P2P_DISABLE=1, together with --disable-custom-all-reduce.
    engines: [vllm]
    set: {env.NCCL_P2P_DISABLE: 1, disable_custom_all_reduce: true}
    status: reported
    cost: Transfers go through host memory.
    source: https://github.com/ROCm/vllm/issues/390
examples:
  matches:
    - |
      node7:812:901 [1] src/transport/p2p.cc:256 NCCL WARN hipIpcGetMemHandle failed : invalid argument
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
