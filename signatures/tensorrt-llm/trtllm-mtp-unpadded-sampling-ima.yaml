schema_version: 1
id: trtllm-mtp-unpadded-sampling-ima
title: Illegal GPU memory access under MTP with unpadded CUDA graphs
category: gpu-fault
role: detection
refines: [cuda-illegal-address, cuda-device-assert, trtllm-error-quoted]
requires:
  - event:
      message: 'Encountered an error in sampling: .{0,40}(?:illegal memory access was encountered|device-side assert triggered)'
  - fact: {name: cuda_graph_config.enable_padding, is: false}
    says: 'graphs are not padded (enable_padding: false)'
  - fact: {name: speculative_config.decoding_type, is: MTP}
    says: MTP is on
unless:
  - event:
      kind: exception
      frame: 'in update_requests\b'
      any_process: true
mechanism: >-
  The sampler only notices the fault. With these settings it is probably a known race between streams while
  a CUDA graph replays; the traceback that would confirm it is not in the input.
restart: recurs
workarounds:
  - action: 'Set cuda_graph_config.enable_padding: true and drop the dense cuda_graph_config.batch_sizes.'
    engines: [tensorrt-llm]
    set: {cuda_graph_config.enable_padding: true}
    unset: [cuda_graph_config.batch_sizes]
    status: confirmed
    cost: Stable for 24 h in the report, though a locally patched build still crashed after 21 h.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/15639
next_steps:
  - >-
    Add the server's standard error, which holds the traceback. CUDA_LAUNCH_BLOCKING=1 hides this fault and
    will not locate it.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/15639
examples:
  matches:
    - |
      cuda_graph_config:
        enable_padding: false
      speculative_config:
        decoding_type: MTP
      [06/27/2026-13:15:12] [TRT-LLM] [E] Encountered an error in sampling: CUDA error: an illegal memory access was encountered
  misses:
    - |
      cuda_graph_config:
        enable_padding: false
      [06/27/2026-13:15:12] [TRT-LLM] [E] Encountered an error in sampling: CUDA error: an illegal memory access was encountered
