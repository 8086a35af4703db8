schema_version: 1
id: sglang-custom-allreduce-capture
title: The custom all-reduce cannot register a graph's buffers
category: gpu-runtime
outcome: crash
requires:
  - event:
      kind: exception
      message: 'invalid argument'
      frame: 'get_graph_buffer_ipc_meta|register_graph_buffers|share_graph_inputs'
mechanism: >-
  After graph capture the workers exchange IPC handles for the graph's buffers, and CUDA refused to export
  one. Memory that another allocator manages, such as torch_memory_saver's, is one known cause.
restart: fails
workarounds:
  - action: Add --disable-cuda-graph.
    engines: [sglang]
    set: {disable_cuda_graph: true}
    status: confirmed
    cost: Slower decoding.
    source: https://github.com/sgl-project/sglang/issues/11957
  - action: Add --disable-custom-all-reduce.
    set: {disable_custom_all_reduce: true}
    status: untested
    cost: Slightly slower all-reduce.
sources:
  - https://github.com/sgl-project/sglang/issues/9706
  - https://github.com/sgl-project/sglang/pull/27948
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/sglang/srt/distributed/device_communicators/custom_all_reduce.py", line 307, in register_graph_buffers
      RuntimeError: invalid argument
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/sglang/srt/layers/sampler.py", line 90, in forward
      RuntimeError: invalid argument
