schema_version: 1
id: vllm-dequeue-timeout
title: A worker stopped answering the engine
category: hang
role: detection
outcome: hang
refines: vllm-rpc-timeout
requires:
  - event:
      type: '^TimeoutError$'
      frame: '\A\S*shm_broadcast\.py in '
mechanism: >-
  The engine core waited for a step that a worker never finished, by default for 300 s. It is not a shortage
  of /dev/shm. A worker that is not the output rank can fail without telling the core.
restart: helps
next_steps:
  - Look for an earlier error from any worker, in standard error as well as standard output.
sources:
  - https://github.com/vllm-project/vllm/issues/42186
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/executor/multiproc_executor.py", line 713, in get_response
          status, result = mq.dequeue(timeout=dequeue_timeout)
        File "/opt/venv/lib/python3.12/site-packages/vllm/distributed/device_communicators/shm_broadcast.py", line 475, in acquire_read
          raise TimeoutError
      TimeoutError
  misses:
    - |
      Traceback (most recent call last):
        File "/usr/lib/python3.12/asyncio/timeouts.py", line 379, in __aexit__
          raise TimeoutError
      TimeoutError
