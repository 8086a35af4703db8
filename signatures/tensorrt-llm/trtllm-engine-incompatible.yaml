schema_version: 1
id: trtllm-engine-incompatible
title: The TensorRT engine was built for another version or GPU
category: model
requires:
  - event:
      message:
        - 'The engine plan file is (?:not compatible with this version|generated on an incompatible device)'
        - 'Serialization assertion \w{0,30}[Vv]ersionRead == '
mechanism: A serialised engine only loads in the TensorRT release, and on the GPU generation, that built it.
restart: fails
workarounds:
  - action: Rebuild the engine with the version that serves it, on the same kind of GPU.
    status: confirmed
    source: https://github.com/triton-inference-server/tensorrtllm_backend/issues/190
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/3031
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1838
examples:
  matches:
    - |
      [TensorRT-LLM][ERROR] 6: The engine plan file is not compatible with this version of TensorRT, expecting library version 10.4.0.26 got 10.3.0.26, please rebuild.
  misses:
    - |
      [TensorRT-LLM][ERROR] Assertion failed: Error opening engine file: /engines/rank0.engine
