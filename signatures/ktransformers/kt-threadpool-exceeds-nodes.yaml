schema_version: 1
id: kt-threadpool-exceeds-nodes
title: There are more CPU-expert thread pools than NUMA nodes
category: configuration
refines: kt-numa-binding
requires:
  - event:
      message: 'numa_sched_setaffinity_v2_int\(\) failed'
  - event:
      message: 'NUMA node \d+ not found'
      any_process: true
    says: a pool was given a NUMA node that does not exist
supports:
  - fact: {name: kt_threadpool_count}
    says: '{value} thread pools'
  - fact: {name: numa_nodes}
    says: '{value} NUMA nodes'
unless:
  - event:
      kind: exit
      type: 'SIGKILL'
      any_process: true
mechanism: >-
  kt-kernel binds pool number N to NUMA node N, so --kt-threadpool-count may not exceed the nodes of this
  host.
restart: fails
workarounds:
  - action: 'Set --kt-threadpool-count to the number of NUMA nodes that `lscpu` shows: {value}.'
    engines: [sglang, ktransformers]
    set: {kt_threadpool_count: {fact: numa_nodes, times: 1}}
    status: untested
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/1570
  - https://github.com/kvcache-ai/ktransformers/issues/1754
  - https://github.com/kvcache-ai/ktransformers/pull/1891
examples:
  matches:
    - |
      numa_sched_setaffinity_v2_int() failed: Invalid argument
      NUMA node 1 not found
      [2026-01-20 10:00:01] Rank 0 scheduler is dead. Please check if there are relevant logs.
  misses:
    - |
      numa_sched_setaffinity_v2_int() failed: Invalid argument
      [2026-01-20 10:00:01] Rank 0 scheduler is dead. Please check if there are relevant logs.
