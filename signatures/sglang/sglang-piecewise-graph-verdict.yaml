schema_version: 1
id: sglang-piecewise-graph-verdict
title: SGLang reports that its piecewise CUDA graphs failed
refines: sglang-piecewise-graph
requires:
  - event:
      kind: [error, message]
      message: 'Piecewise CUDA Graph failed with error'
unless:
  - event:
      message: ['out of memory', 'No module named', 'Could not find nvcc', 'Failed to find C compiler', 'Ninja build failed']
restart: fails
examples:
  matches:
    - |
      [2026-04-02 10:00:00 TP0] Piecewise CUDA Graph failed with error: 'NoneType' object has no attribute 'shape'
  misses:
    - |
      [2026-04-02 10:00:00 TP0] Piecewise CUDA Graph failed with error: CUDA out of memory. Tried to allocate 2.00 GiB.
