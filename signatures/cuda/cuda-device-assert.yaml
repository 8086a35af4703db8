schema_version: 1
id: cuda-device-assert
title: A GPU kernel failed an assertion
category: gpu-fault
role: detection
requires:
  - event:
      kind: [exception, abort, error, message, gpu-fault]
      message:
        - 'device-side assert triggered'
        - 'CUDA_ERROR_ASSERT\b'
        - 'CUDBG_EXCEPTION_WARP_ASSERT'
mechanism: >-
  A kernel checked its input and stopped, most often over an index out of range or a NaN probability. The
  assertion's own line goes to standard error before this one, which only reports it.
restart: recurs
next_steps:
  - >-
    Find the first line with `Assertion ... failed` in the worker's standard error and add it: it names the
    kernel and the check.
  - >-
    If one request always causes it, check that request's token ids against the vocabulary and its length
    against the model's positions.
sources:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/managers/scheduler.py", line 417, in process_batch_result
          next_token_ids = next_token_ids.tolist()
      RuntimeError: CUDA error: device-side assert triggered
  misses:
    - |
      AssertionError: expected a CUDA tensor
