schema_version: 1
id: vllm-memory-profiling-disturbed
title: Free GPU memory changed while vLLM was measuring it
category: environment
leftover: true
requires:
  - event:
      message: 'Error in memory profiling\. Initial (?:free|used) memory'
mechanism: >-
  vLLM sizes the KV cache from free memory before and after a trial run, and asserts that it did not grow.
  Another process released memory meanwhile, or, with unified memory, the host did.
restart: helps
workarounds:
  - action: >-
      Start servers that share a GPU one after another, and only once the last run's workers have exited.
    status: reported
    source: https://github.com/vllm-project/vllm/issues/56830
sources:
  - https://github.com/vllm-project/vllm/pull/18974
examples:
  matches:
    - |
      AssertionError: Error in memory profiling. Initial free memory 60.10 GiB, current free memory 71.40 GiB.
  misses:
    - |
      ValueError: Free memory on device (21.3/79.19 GiB) on startup is less than desired GPU memory utilization (0.9, 71.27 GiB).
