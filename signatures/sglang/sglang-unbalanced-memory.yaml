schema_version: 1
id: sglang-unbalanced-memory
title: The GPUs have unequal free memory
category: gpu-oom
leftover: true
requires:
  - event:
      message: 'The memory capacity is unbalanced\. Some GPUs may be occupied'
      kind: exception
mechanism: >-
  A start-up check refuses ranks whose free memory differs by more than a tenth: another process uses one
  GPU, or the cards differ.
restart: fails
workarounds:
  - action: >-
      End the other processes on these GPUs (see `nvidia-smi`), or choose free ones with
      CUDA_VISIBLE_DEVICES.
    status: reported
    source: https://github.com/sgl-project/sglang/issues/1533
  - action: If the difference is intended, set SGLANG_ENABLE_TP_MEMORY_INBALANCE_CHECK=0 (from 0.5.7).
    engines: [sglang]
    status: confirmed
    source: https://github.com/sgl-project/sglang/pull/15802
  - action: If the difference is intended, set SGL_DISABLE_TP_MEMORY_INBALANCE_CHECK=1 (0.4.5.post2 to 0.5.6).
    engines: [sglang]
    status: confirmed
    source: https://github.com/sgl-project/sglang/pull/5426
examples:
  matches:
    - |
      ValueError: The memory capacity is unbalanced. Some GPUs may be occupied by other processes.
  misses:
    - |
      RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.
