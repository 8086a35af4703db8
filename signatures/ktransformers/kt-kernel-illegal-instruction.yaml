schema_version: 1
id: kt-kernel-illegal-instruction
title: The CPU-expert kernels use instructions that this host refuses
category: native-crash
outcome: crash
refines: illegal-instruction
requires:
  - event:
      type: 'SIGILL'
  - fact: {name: kt_weight_path}
    says: KTransformers CPU experts are in use
mechanism: >-
  kt-kernel's instruction set is fixed when it is built, and the chosen --kt-method may need AMX or AVX-512
  that this CPU lacks.
restart: fails
workarounds:
  - action: Rebuild kt-kernel on this host.
    status: confirmed
    source: https://github.com/kvcache-ai/ktransformers/issues/520
examples:
  matches:
    - |
      python -m sglang.launch_server --model /models/qwen --kt-weight-path /models/qwen-int8 --kt-method AMXINT8
      Fatal Python error: Illegal instruction
  misses:
    - |
      python -m sglang.launch_server --model /models/qwen
      Fatal Python error: Illegal instruction
