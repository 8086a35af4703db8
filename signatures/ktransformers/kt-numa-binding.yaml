schema_version: 1
id: kt-numa-binding
title: Worker threads cannot be bound to a NUMA node
category: environment
requires:
  - event:
      message: 'numa_sched_setaffinity_v2_int\(\) failed'
supports:
  - fact: {name: numa_nodes_without_cpus}
    says: 'NUMA nodes without CPUs: {value}'
unless:
  - event:
      kind: exit
      type: 'SIG(?:KILL|SEGV|ILL|ABRT)'
      any_process: true
mechanism: >-
  The process may not run on that node's CPUs, through a container's restrictions or on a host with many
  NUMA nodes. It came with a stalled load. `mbind: Operation not permitted` alone is usually harmless.
restart: fails
workarounds:
  - action: Run the container with --privileged.
    status: confirmed
    cost: >-
      Confirmed for the mbind messages, together with an upgrade. The container gets full access to the
      host.
    source: https://github.com/kvcache-ai/ktransformers/issues/863
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/1136
examples:
  matches:
    - |
      numa_sched_setaffinity_v2_int() failed: Invalid argument
      [2026-01-20 10:00:01] Rank 0 scheduler is dead. Please check if there are relevant logs.
  misses:
    - |
      mbind: Operation not permitted
