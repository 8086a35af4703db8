schema_version: 1
id: vllm-rpc-timeout
title: A worker stopped answering the engine
category: hang
role: detection
outcome: hang
requires:
  - event:
      message: 'RPC call to \w+ timed out'
supports:
  - event:
      message: 'No available shared memory broadcast block found'
      any_process: true
    says: the engine had been waiting for its workers
mechanism: >-
  The engine core waited for a step that a worker never finished, by default for 300 s. It is not a shortage
  of /dev/shm. A worker that is not the output rank can fail without telling the core.
restart: helps
next_steps:
  - Look for an earlier error from any worker, in standard error as well as standard output.
sources:
  - https://github.com/vllm-project/vllm/issues/46611
  - https://github.com/vllm-project/vllm/issues/42186
  - https://github.com/vllm-project/vllm/issues/37250
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/executor/multiproc_executor.py", line 670, in collective_rpc
      TimeoutError: RPC call to sample_tokens timed out.
  misses:
    - |
      INFO 05-02 10:11:12 [shm_broadcast.py:542] No available shared memory broadcast block found in 60 seconds.
