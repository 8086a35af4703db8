schema_version: 1
id: flashinfer-nvfp4-moe-hang
title: FlashInfer's NVFP4 MoE matmul never finishes
category: hang
outcome: hang
requires:
  - event:
      kernel: '[Bb]mm_Bfloat16_E2m1E2m1'
supports:
  - event:
      kernel: 'finalizeKernelVecLoad'
      any_process: true
    says: the dependent finalize kernel waits
  - fact: {name: version.flashinfer}
    says: FlashInfer {value}
prose: [Bmm_Bfloat16_E2m1E2m1, unallocated_columns_being_dealloced]
kernel: 'Bmm_Bfloat16_E2m1E2m1'
mechanism: >-
  Warps of the grouped matmul park in a trap handler, and the kernel launched to depend on it waits for
  ever. It was seen on B200 and B300; the server's log shows only a time-out.
restart: recurs
versions:
  - package: flashinfer
    affected: '>=0.6.8.post1,<=0.6.14,!=0.6.13'
    fixed: 0.6.15
    source: https://github.com/flashinfer-ai/flashinfer/pull/3973
workarounds:
  - action: Install flashinfer-python 0.6.15 or later.
    status: confirmed
    cost: One report has this kernel hang again in 0.6.18rc10, on B300 at batch size 2048.
    source: https://github.com/flashinfer-ai/flashinfer/pull/3973
  - action: Install flashinfer-python 0.6.13.
    status: confirmed
    source: https://github.com/flashinfer-ai/flashinfer/issues/4032
  - action: Install flashinfer-python 0.6.7, which predates it.
    status: confirmed
    source: https://github.com/flashinfer-ai/flashinfer/issues/3279
  - action: Install flashinfer-python 0.6.14.
    status: ineffective
    source: https://github.com/flashinfer-ai/flashinfer/issues/4032
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/3279
  - https://github.com/flashinfer-ai/flashinfer/issues/4032
  - https://github.com/flashinfer-ai/flashinfer/issues/4611
  - https://github.com/flashinfer-ai/flashinfer/issues/4814
  - https://github.com/sgl-project/sglang/issues/30919
examples:
  matches:
    - |
      The server hangs with the GPU at 100%. cuda-gdb shows Bmm_Bfloat16_E2m1E2m1 with its warps in unallocated_columns_being_dealloced.
  misses:
    - |
      The autotuner picks Bmm_Bfloat16_E2m1E2m1 for this shape.
