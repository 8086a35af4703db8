schema_version: 1
id: kt-illegal-instruction
title: The CPU kernels use instructions that this host refuses
category: native-crash
outcome: crash
refines: illegal-instruction
requires:
  - event:
      type: 'SIGILL'
  - fact: {name: engine, is: ktransformers}
mechanism: >-
  KTransformers' instruction set is fixed when the binary is built, so a prebuilt wheel or image fails on a
  CPU without AMX or AVX-512. AMX also needs the kernel's permission.
restart: fails
workarounds:
  - action: Rebuild KTransformers on this host.
    status: confirmed
    source: https://github.com/kvcache-ai/ktransformers/issues/520
  - action: On a CPU with AMX, request ARCH_REQ_XCOMP_PERM before the extension loads.
    status: reported
    cost: It does nothing on a CPU without AMX.
    source: https://github.com/kvcache-ai/ktransformers/issues/320
examples:
  matches:
    - |
      python -m ktransformers.local_chat --model_path /models/DeepSeek-R1 --gguf_path /models/gguf --cpu_infer 32
      Illegal instruction (core dumped)
  misses:
    - |
      python -m vllm.entrypoints.openai.api_server --model /models/llama
      Illegal instruction (core dumped)
