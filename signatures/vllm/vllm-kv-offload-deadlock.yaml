schema_version: 1
id: vllm-kv-offload-deadlock
title: The scheduler admits no request beside a KV-offloading connector
category: hang
outcome: hang
requires:
  - event:
      kind: stack
      frame: 'vllm/v1/engine/core\.py in (?:\w+\.)?(?:run_busy_loop|_process_engine_step)'
  - event:
      message: 'Avg generation throughput: 0\.0 tokens/s, Running: 0 reqs, Waiting: [1-9]'
      kind: status
      any_process: true
    says: requests wait while none runs
  - fact: {name: kv_transfer_config.kv_connector, matches: Offload|LMCache}
    says: the KV connector is {value}
mechanism: >-
  With a nearly full KV cache, half-admitted requests hold blocks while the head of the queue needs more
  than remain. No error is logged. It was seen in 0.22; 0.23.0 cured only one form of it.
restart: helps
versions:
  - package: vllm
    fixed: 0.31.0
    source: https://github.com/vllm-project/vllm/pull/57841
workarounds:
  - action: Upgrade to vLLM 0.31.0 or later, which schedules the requests that hold blocks first.
    engines: [vllm]
    status: reported
    source: https://github.com/vllm-project/vllm/pull/57841
  - action: Remove --kv-transfer-config.
    engines: [vllm]
    unset: [kv_transfer_config*]
    status: untested
    cost: No KV offloading.
sources:
  - https://github.com/vllm-project/vllm/issues/45388
  - https://github.com/vllm-project/vllm/pull/44560
examples:
  matches:
    - |
      vllm serve Qwen/Qwen3-32B --kv-transfer-config '{"kv_connector": "OffloadingConnector", "kv_role": "kv_both"}'
      INFO 06-12 10:00:10 [loggers.py:271] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 0 reqs, Waiting: 14 reqs, GPU KV cache usage: 96.1%
      Process 310: VLLM::EngineCore
      Python v3.12.9 (/usr/bin/python3.12)

      Thread 310 (active+gil): "MainThread"
          schedule (vllm/v1/core/sched/scheduler.py:610)
          run_busy_loop (vllm/v1/engine/core.py:1170)
  misses:
    - |
      INFO 06-12 10:00:10 [loggers.py:271] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 0 reqs, Waiting: 0 reqs, GPU KV cache usage: 0.0%
