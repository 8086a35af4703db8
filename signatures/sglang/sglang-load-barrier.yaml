schema_version: 1
id: sglang-load-barrier
title: Some ranks did not finish loading the weights in time
category: hang
role: detection
outcome: hang
refines: gloo-timeout
requires:
  - event:
      message:
        - 'could finish the model loading, but there are other ranks that didn''t finish loading'
        - 'failed to pass monitoredBarrier in \d+ ms'
  - event:
      message: 'could finish the model loading, but there are other ranks that didn''t finish loading'
    says: the barrier is the one after loading the weights
mechanism: >-
  Ranks that finish wait 480 s for the rest. The rank named is a healthy one, and the message's hint about
  memory is often wrong: the others are usually just slow on cold or shared storage.
restart: helps
workarounds:
  - action: Warm the page cache by reading the checkpoint once, or copy it to a local disk.
    status: confirmed
    source: https://github.com/sgl-project/sglang/pull/39629
  - action: Apply the patch that adds SGLANG_UNBALANCED_MODEL_LOADING_TIMEOUT_S.
    engines: [sglang]
    status: reported
    cost: 'Not merged: releases ignore this variable.'
    source: https://github.com/sgl-project/sglang/pull/39629
sources:
  - https://github.com/sgl-project/sglang/issues/5457
  - https://github.com/kvcache-ai/ktransformers/issues/1666
examples:
  matches:
    - |
      ValueError: TP rank 2 could finish the model loading, but there are other ranks that didn't finish loading. It is likely due to unexpected failures (e.g., OOM) or a slow node.
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py", line 212, in monitored_barrier
      RuntimeError: [Rank 0]: Ranks 3 failed to pass monitoredBarrier in 480000 ms

      During handling of the above exception, another exception occurred:

      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/model_executor/model_runner.py", line 212, in load_model
      ValueError: TP rank 0 could finish the model loading, but there are other ranks that didn't finish loading.
  misses:
    - |
      RuntimeError: Some weights are not initialized from checkpoints: {'lm_head.weight'}
