schema_version: 1
id: host-oom-kill
title: Killed while starting, probably for lack of host memory
category: host-resource
role: symptom
outcome: crash
refines: exit-killed
requires:
  - event:
      kind: exit
      type: 'SIGKILL'
  - event:
      message:
        - 'Rank \d+ scheduler (?:is dead|died during initialization)'
        - 'Loading (?:safetensors|pt) checkpoint shards'
        - 'Load weight begin'
      any_process: true
    says: the model was being loaded
supports:
  - fact: {name: hicache_size}
    says: each rank takes {value} GB of host memory for the hierarchical cache
  - fact: {name: kt_weight_path}
    says: KTransformers keeps its CPU experts in host memory
unless:
  - fact: {name: phase, is: serving}
  - event:
      message:
        - 'Received sigquit from a child proces'
        - 'SIGQUIT received\.'
        - 'kill_process_tree called'
        - 'force killing remaining processes'
        - 'forcefully exiting via'
        - 'Initialization failed\.'
        - 'Hang detected'
      any_process: true
      earlier: true
mechanism: >-
  The kernel kills a process that exceeds the host's or the container's memory, and the process can log
  nothing. Usual reasons are a container limit, CPU experts, a host cache times the number of ranks, and
  unified memory.
restart: fails
workarounds:
  - action: Raise the container's or the job's memory limit, or free memory on the host.
    status: untested
  - action: 'If the hierarchical cache is on, lower --hicache-size: every rank takes that much.'
    engines: [sglang]
    status: untested
  - action: On a unified-memory host, set TRT_LLM_DISABLE_LOAD_WEIGHTS_IN_PARALLEL=1.
    engines: [tensorrt-llm]
    set: {env.TRT_LLM_DISABLE_LOAD_WEIGHTS_IN_PARALLEL: 1}
    status: confirmed
    cost: A slower load.
    source: https://build.nvidia.com/spark/trt-llm/troubleshooting.md
next_steps:
  - >-
    Run `dmesg -T > dmesg.txt` on that host, or `kubectl describe pod`, and add the output: it names the
    killer.
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/637
  - https://github.com/sgl-project/sglang/pull/20287
  - https://github.com/sgl-project/sglang/issues/37931
examples:
  matches:
    - |
      [2026-01-12 10:00:01 TP0] Load weight begin. avail mem=78.10 GB
      [2026-01-12 10:03:40] Rank 0 scheduler is dead. Please check if there are relevant logs.
      [2026-01-12 10:03:41] Exit code: -9
  misses:
    - |
      [2026-01-12 10:00:01 TP0] Load weight begin. avail mem=78.10 GB
      [2026-01-12 10:03:40] Rank 0 scheduler is dead. Please check if there are relevant logs.
      [2026-01-12 10:03:41] Exit code: -11
