schema_version: 1
id: kt-killed-loading-experts
title: Killed while loading the experts, probably for lack of host memory
category: host-resource
role: symptom
outcome: crash
refines: host-oom-kill
requires:
  - event: {kind: exit, type: SIGKILL}
  - event:
      message: 'loading blk\.\d+\.'
      any_process: true
      earlier: true
    says: KTransformers was loading GGUF weights
unless:
  - fact: {name: phase, is: serving}
mechanism: >-
  The experts stay in host memory, and a build with USE_NUMA=1 keeps a full copy of them on every NUMA node.
restart: fails
workarounds:
  - action: If it was built with USE_NUMA=1, delete the old build and rebuild without it.
    status: confirmed
    cost: Slower decoding on two sockets.
    source: https://github.com/kvcache-ai/ktransformers/issues/1147
  - action: To keep USE_NUMA=1, set the BIOS to one NUMA node per socket (SNC off).
    status: reported
    source: https://github.com/kvcache-ai/ktransformers/issues/637
examples:
  matches:
    - |
      loading blk.31.attn_norm.weight to cuda:0
      Killed
  misses:
    - |
      Killed
