schema_version: 1
id: flashinfer-allreduce-fusion-hang
title: The all-reduce fusion workspace is never exchanged
category: hang
outcome: hang
requires:
  - event:
      kind: stack
      frame:
        - '_symmetric_memory/__init__\.py in rendezvous'
        - 'in (?:create_allreduce_fusion_workspace|\w{0,40}workspace_for_all_reduce_fusion)|flashinfer_comm_fusion\.py in '
mechanism: >-
  FlashInfer's all-reduce fusion is switched on automatically, and the ranks' exchange of its workspace
  never completes. It was seen at start-up with TP 8 on B200, with any model.
restart: fails
workarounds:
  - action: Add --enforce-disable-flashinfer-allreduce-fusion.
    engines: [sglang]
    set: {enforce_disable_flashinfer_allreduce_fusion: true}
    status: confirmed
    cost: The all-reduce and the norm run as separate kernels.
    source: https://github.com/sgl-project/sglang/issues/29073
examples:
  matches:
    - |
      [2026-06-20 10:00:01 TP0] Memory pool end. avail mem=20.10 GB
      Process 730: sglang::scheduler_TP0
      Python v3.12.3 (/usr/bin/python3.12)

      Thread 730 (active+gil): "MainThread"
          rendezvous (torch/distributed/_symmetric_memory/__init__.py:1980)
          create_allreduce_fusion_workspace (flashinfer/comm/allreduce.py:430)
          init_cuda_graphs (model_runner.py:880)
  misses:
    - |
      Process 730: sglang::scheduler_TP0
      Python v3.12.3 (/usr/bin/python3.12)

      Thread 730 (active+gil): "MainThread"
          barrier (torch/distributed/distributed_c10d.py:4880)
          init_cuda_graphs (model_runner.py:880)
