schema_version: 1
id: nccl-blackwell-shared-memory
title: NCCL 2.25's kernels need more shared memory than this GPU has
category: communication
refines: nccl-call-failed
requires:
  - event:
      message: 'enqueue\.cc:\d+ .{0,40}NCCL WARN Cuda failure 1 '
  - event:
      message:
        - 'ncclMaxSharedMem \d+ exceeds device/fn maxSharedMem'
        - 'NCCL version 2\.25\.'
      any_process: true
    says: NCCL 2.25 cannot launch its kernel
mechanism: >-
  On consumer Blackwell cards such as the RTX 5090, NCCL 2.25 asks for more on-chip memory than a block may
  have, so the first collective's launch is refused. It concerns neither /dev/shm nor peer-to-peer access.
restart: fails
versions:
  - package: nccl
    fixed: 2.26.2
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/4238
workarounds:
  - action: Upgrade NCCL to 2.26.2 or later.
    status: confirmed
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/4238
  - action: Set NCCL_P2P_DISABLE=1.
    status: ineffective
    source: https://github.com/vllm-project/vllm/issues/14452
sources:
  - https://github.com/NVIDIA/nccl/issues/1637
examples:
  matches:
    - |
      node7:812:901 [1] NCCL INFO ncclMaxSharedMem 82240 exceeds device/fn maxSharedMem 79856
      node7:812:901 [1] enqueue.cc:1500 NCCL WARN Cuda failure 1 'invalid argument'
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      node7:812:901 [1] enqueue.cc:1626 NCCL WARN Cuda failure 1 'invalid argument'
