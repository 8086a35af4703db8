schema_version: 1
id: vllm-engine-loop-timeout
title: An engine step timed out
category: hang
role: detection
outcome: hang
refines: vllm-iteration-timeout
requires:
  - event:
      type: 'TimeoutError$'
      frame: '\A(?:.{0,400}\n){0,2}\S*async_llm_engine\.py in run_engine_loop'
mechanism: >-
  One step of the V0 engine took longer than VLLM_ENGINE_ITERATION_TIMEOUT_S (60 s), and the background loop
  ended for good. With several GPUs, a worker is usually stuck in an all-reduce.
restart: helps
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/engine/async_llm_engine.py", line 46, in run_engine_loop
        File "/usr/lib/python3.10/asyncio/tasks.py", line 614, in wait_for
          raise exceptions.TimeoutError() from exc
      asyncio.exceptions.TimeoutError
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/aiohttp/helpers.py", line 139, in __exit__
          raise asyncio.TimeoutError from None
      asyncio.exceptions.TimeoutError
