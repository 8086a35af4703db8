schema_version: 1
id: vllm-iteration-timeout
title: An engine step timed out
category: hang
role: detection
outcome: hang
requires:
  - event:
      message: 'Engine iteration timed out'
mechanism: >-
  One step of the V0 engine took longer than VLLM_ENGINE_ITERATION_TIMEOUT_S (60 s), and the background loop
  ended for good. With several GPUs, a worker is usually stuck in an all-reduce.
restart: helps
workarounds:
  - action: With several GPUs, add --disable-custom-all-reduce.
    engines: [vllm]
    set: {disable_custom_all_reduce: true}
    status: untested
    cost: Slightly slower all-reduce.
  - action: If steps are only slow (CPU backend, very long prompts), raise VLLM_ENGINE_ITERATION_TIMEOUT_S.
    engines: [vllm]
    status: untested
    cost: It does not cure a deadlock.
examples:
  matches:
    - |
      ERROR 06-20 08:14:02 async_llm_engine.py:535] Engine iteration timed out. This should never happen!
  misses:
    - |
      ERROR 06-20 08:14:02 async_llm_engine.py:52] Engine background task failed
