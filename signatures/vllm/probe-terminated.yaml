schema_version: 1
id: probe-terminated
title: Stopped by SIGTERM before it was ready
category: terminated
outcome: crash
requires:
  - event:
      message: 'KeyboardInterrupt: terminated'
unless:
  - fact: {name: phase, is: serving}
mechanism: >-
  vLLM's handler turns SIGTERM during start-up into this exception; nobody pressed a key. In Kubernetes, a
  probe usually gave up while the model was still loading.
restart: recurs
workarounds:
  - action: Raise the start-up or liveness probe's failureThreshold to cover the whole load.
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/17386
  - action: Unset VLLM_TRACE_FUNCTION, which slows the start greatly.
    engines: [vllm]
    unset: [env.VLLM_TRACE_FUNCTION]
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/17386
next_steps:
  - 'Add the output of `kubectl describe pod`: its events say who sent the signal.'
sources:
  - https://github.com/vllm-project/vllm/pull/19377
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/entrypoints/openai/api_server.py", line 683, in signal_handler
          raise KeyboardInterrupt("terminated")
      KeyboardInterrupt: terminated
  misses:
    - |
      Traceback (most recent call last):
        File "/usr/lib/python3.12/selectors.py", line 324, in select
      KeyboardInterrupt
