schema_version: 1
id: vllm-compile-artifact-missing
title: Compilation left no usable artifact in the cache
category: environment
refines: vllm-compile-cache
requires:
  - event:
      message:
        - 'failed to get the hash of the compiled graph'
        - 'vLLM failed to compile the model'
restart: fails
examples:
  matches:
    - |
      AssertionError: failed to get the hash of the compiled graph
    - |
      RuntimeError: vLLM failed to compile the model. The most likely reason for this is that a previous compilation failed.
  misses:
    - |
      AssertionError: failed to get the device capability
