schema_version: 1
id: flashinfer-fp4-moe-ipc-event-hang
title: The FP4 MoE kernel stalls beside LMCache's inter-process events
category: hang
outcome: hang
requires:
  - event:
      kind: stack
      frame: 'trtllm_fp4_block_scale_moe'
  - fact: {name: kv_transfer_config.kv_connector, matches: LMCacheMPConnector}
    says: the KV connector is {value}
prose: [trtllm_fp4_block_scale_moe, LMCacheMPConnector]
mechanism: >-
  The reporter suspects that inter-process CUDA events on the forward stream upset dependent launch (PDL) in
  the FP4 kernel. It stalled within 5 to 33 minutes at TP8/EP8 on B200.
restart: recurs
workarounds:
  - action: Use vLLM's own OffloadingConnector in place of LMCacheMPConnector.
    engines: [vllm]
    status: confirmed
    source: https://github.com/flashinfer-ai/flashinfer/issues/4172
  - action: Serve the FP8 checkpoint.
    status: confirmed
    cost: More GPU memory for the weights.
    source: https://github.com/flashinfer-ai/flashinfer/issues/4172
  - action: Build FlashInfer with the open patch that adds FLASHINFER_DISABLE_PDL_MOE=1.
    status: reported
    cost: 'Not merged: releases ignore this variable.'
    source: https://github.com/flashinfer-ai/flashinfer/pull/4174
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/4172
examples:
  matches:
    - |
      With LMCacheMPConnector every worker hangs after some minutes, and its stack stays in trtllm_fp4_block_scale_moe.
  misses:
    - |
      Please add a benchmark for trtllm_fp4_block_scale_moe.
