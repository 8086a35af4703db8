schema_version: 1
id: kt-amx-capture-segfault
title: Segfault in a native thread during graph capture
category: native-crash
outcome: crash
refines: segmentation-fault
requires:
  - event:
      kind: signal
      type: 'SIGSEGV'
      native_thread: true
  - event:
      message:
        - 'Capture cuda graph (?:begin|bs)'
        - 'Capturing batches \('
      any_process: true
supports:
  - fact: {name: numa_nodes_without_cpus}
    says: 'NUMA nodes without CPUs: {value} (no link is proven)'
  - fact: {name: kt_weight_path}
    says: KTransformers CPU experts are in use
  - event:
      message:
        - 'TP Load from loader'
        - 'TP MOE layer \d'
      any_process: true
    says: CPU experts were loaded
unless:
  - event:
      message:
        - 'Capture cuda graph end'
        - 'The server is fired up and ready to roll'
      any_process: true
  - fact: {name: phase, is: serving}
  - fact: {name: ktransformers, is: false}
mechanism: >-
  Not established. Native threads fault in the first forward pass, which graph capture runs; with
  KTransformers they are probably the CPU-expert pool.
restart: fails
workarounds:
  - action: Add --disable-cuda-graph.
    engines: [sglang, ktransformers]
    set: {disable_cuda_graph: true}
    status: untested
    cost: Slower; it may only move the fault to the first request.
  - action: Set --kt-threadpool-count 1, so that the CPU experts use one NUMA node.
    engines: [sglang, ktransformers]
    set: {kt_threadpool_count: 1}
    status: untested
    cost: Less memory bandwidth, and weights converted for several nodes may have to be converted again.
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/1804
examples:
  matches:
    - |
      [2026-02-03 17:40:11 TP0] Capture cuda graph begin. This can take up to several minutes. avail mem=20.11 GB
      !!!!!!! Segfault encountered !!!!!!!
        File "../../../../../libstdc++-v3/src/c++11/thread.cc", line 104, in execute_native_thread_routine
        File "<unknown>", line 0, in start_thread
  misses:
    - |
      [2026-02-03 17:40:11 TP0] Load weight begin. avail mem=44.02 GB
      !!!!!!! Segfault encountered !!!!!!!
        File "../../../../../libstdc++-v3/src/c++11/thread.cc", line 104, in execute_native_thread_routine
        File "<unknown>", line 0, in start_thread
    - |
      [2026-02-03 17:40:11 TP0] Capture cuda graph begin. This can take up to several minutes. avail mem=20.11 GB
      [2026-02-03 17:40:31 TP0] Capture cuda graph end. Time elapsed: 20.02 s.
      [2026-02-03 17:40:35] The server is fired up and ready to roll!
      !!!!!!! Segfault encountered !!!!!!!
        File "../../../../../libstdc++-v3/src/c++11/thread.cc", line 104, in execute_native_thread_routine
        File "<unknown>", line 0, in start_thread
