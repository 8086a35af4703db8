schema_version: 1
id: trtllm-hang-detector
title: The executor loop stalled
category: hang
role: detection
outcome: hang
requires:
  - event:
      message: 'Hang detected (?:on rank \d+|after \d+)'
mechanism: >-
  The executor made no progress for the detector's time-out, often while waiting for a KV transfer. Recent
  releases then abort with exit code 137, which is the detector's own and not the OOM killer's.
restart: helps
next_steps:
  - >-
    Compare the thread stacks that each rank prints after this line. In disaggregated serving, add the other
    side's log.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/pull/15612
  - https://github.com/NVIDIA/TensorRT-LLM/pull/16300
examples:
  matches:
    - |
      [06/11/2026-09:14:02] [TRT-LLM] [E] [RANK 1] Hang detected on rank 1 in PyExecutor.
  misses:
    - |
      [06/11/2026-09:14:02] [TRT-LLM] [I] Run warmup for batch size=8
