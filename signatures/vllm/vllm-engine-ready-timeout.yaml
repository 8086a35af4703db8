schema_version: 1
id: vllm-engine-ready-timeout
title: The engine cores were not ready in time
category: hang
role: detection
outcome: hang
requires:
  - event:
      message:
        - 'Timed out waiting for engine core processes to start'
        - 'Timed out waiting for engines to send ?initial message'
mechanism: >-
  The API server waits 600 s for the engine cores. Loading a large checkpoint from cold storage, or
  compiling kernels for the first time, can take longer.
restart: recurs
workarounds:
  - action: Raise VLLM_ENGINE_READY_TIMEOUT_S, for example to 1800.
    engines: [vllm]
    set: {env.VLLM_ENGINE_READY_TIMEOUT_S: 1800}
    status: confirmed
    cost: It does not cure a start that is stuck.
    source: https://github.com/vllm-project/vllm/pull/35616
next_steps:
  - 'Check that no engine core of this run still holds the GPUs: they can outlive the API server.'
sources:
  - https://github.com/vllm-project/vllm/issues/32116
examples:
  matches:
    - |
      TimeoutError: Timed out waiting for engines to send initial message on input socket.
  misses:
    - |
      TimeoutError: RPC call to execute_model timed out.
