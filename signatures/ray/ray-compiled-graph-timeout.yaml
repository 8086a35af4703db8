schema_version: 1
id: ray-compiled-graph-timeout
title: A stage of Ray's compiled graph did not answer
category: hang
role: detection
outcome: hang
requires:
  - event:
      message:
        - 'RayChannelTimeoutError:\s'
        - 'Timed out waiting for object available to read'
mechanism: >-
  The driver stopped waiting for a pipeline stage or a remote worker. The reason is in that Ray worker's
  log, if anywhere.
restart: helps
workarounds:
  - action: If the step was only slow, export RAY_CGRAPH_get_timeout=300 on every node before `ray start`.
    set: {env.RAY_CGRAPH_get_timeout: 300}
    status: untested
    cost: In one report Ray kept its default when vLLM set this itself. It does not cure a deadlock.
next_steps:
  - Add the workers' logs from /tmp/ray/session_latest/logs on every node.
sources:
  - https://github.com/vllm-project/vllm/issues/19703
  - https://github.com/vllm-project/vllm/issues/27116
  - https://github.com/vllm-project/vllm/issues/26318
examples:
  matches:
    - |
      ray.exceptions.RayChannelTimeoutError: System error: Timed out waiting for object available to read. ObjectID: 00aa
  misses:
    - |
      ray.exceptions.RayActorError: The actor died unexpectedly before finishing this task.
