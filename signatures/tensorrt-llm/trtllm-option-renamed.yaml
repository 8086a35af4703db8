schema_version: 1
id: trtllm-option-renamed
title: This TensorRT-LLM release does not know a key of the options file
category: configuration
requires:
  - event:
      kind: exception
      message:
        - 'LLM got invalid argument: '
        - 'validation errors? for (?:Torch|Trt)LlmArgs[\s\S]{0,400}Extra inputs are not permitted'
mechanism: >-
  Keys of the options file move between releases. In mid-2025 the keys of pytorch_backend_config went to the
  top level, and the CUDA graph keys into cuda_graph_config.
restart: fails
workarounds:
  - action: Write the options file as the installed release's own examples do.
    engines: [tensorrt-llm]
    status: untested
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/pull/4603
  - https://github.com/NVIDIA/TensorRT-LLM/pull/5014
examples:
  matches:
    - |
      ValueError: LLM got invalid argument: pytorch_backend_config
  misses:
    - |
      RuntimeError: CUDA error: invalid argument
