schema_version: 1
id: ascend-graph-streams-exhausted
title: Graph capture ran out of NPU streams
category: gpu-runtime
requires:
  - event:
      message:
        - 'ACLgraph has insufficient available streams'
        - 'ACLgraph sizes capture fail'
mechanism: >-
  Every captured size of every graph piece takes streams, and the estimate of how many fit leaves out some
  that operators use.
restart: fails
workarounds:
  - action: 'Capture fewer sizes: set a short cudagraph_capture_sizes list in --compilation-config.'
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm-ascend/blob/0245d4b7f18e735da35de32f9439830324ce77c0/docs/source/faqs.md
  - action: Use full-graph mode instead of piecewise graphs.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm-ascend/blob/0245d4b7f18e735da35de32f9439830324ce77c0/docs/source/faqs.md
examples:
  matches:
    - |
      ERROR 09-20 10:00:07 [model_runner_v1.py:3029] ACLgraph has insufficient available streams to capture the configured number of sizes.
  misses:
    - |
      RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB
