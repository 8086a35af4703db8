schema_version: 1
id: nccl-duplicate-gpu
title: Two ranks were given the same GPU
category: configuration
refines: nccl-call-failed
requires:
  - event:
      message: 'Duplicate GPU detected ?: rank \d+ and rank \d+ both on'
mechanism: >-
  NCCL needs a GPU of its own for each rank of a communicator. The ranks did not select their devices, or
  CUDA_VISIBLE_DEVICES shows them all the same one.
restart: fails
workarounds:
  - action: >-
      Start no more ranks on a node than it has GPUs, and give each its own through CUDA_VISIBLE_DEVICES or
      its local rank.
    status: untested
examples:
  matches:
    - |
      node7:812:812 [0] init.cc:943 NCCL WARN Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 3b000
      RuntimeError: NCCL error: invalid usage (run with NCCL_DEBUG=WARN for details)
  misses:
    - |
      RuntimeError: NCCL error: invalid usage (run with NCCL_DEBUG=WARN for details)
