schema_version: 1
id: trtllm-fp4-mtp-warmup-ima
title: Illegal GPU memory access in CUDA graph warm-up
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message:
        - 'CUDA runtime error in cudaMemsetAsync\(.{0,300}illegal memory access'
        - 'CUDA driver error in cuDriver->cuModuleLoadData\(.{0,300}CUDA_ERROR_ILLEGAL_ADDRESS'
  - event:
      message: 'Run generation.only CUDA graph warmup'
      any_process: true
    says: graph warm-up had begun
unless:
  - fact: {name: phase, is: serving}
mechanism: >-
  The memset or module load that is named only trips over an earlier kernel's fault. It was reported for
  DeepSeek-R1-FP4 with MTP on builds of spring 2025; no fix was seen.
restart: fails
workarounds:
  - action: If MTP is on, remove speculative_config.
    engines: [tensorrt-llm]
    unset: [speculative_config*]
    status: untested
    cost: No speculative decoding.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/4708
  - https://github.com/NVIDIA/TensorRT-LLM/issues/3879
examples:
  matches:
    - |
      [05/20/2025-08:02:11] [TRT-LLM] [I] Run generation only CUDA graph warmup for batch size=128
      [05/20/2025-08:02:12] [TRT-LLM] [E] Failed to initialize executor on rank 1: [TensorRT-LLM][ERROR] CUDA runtime error in cudaMemsetAsync(scales, 0x0, size, stream): an illegal memory access was encountered (moe_kernels.cu:1100)
  misses:
    - |
      [05/20/2025-08:02:12] [TRT-LLM] [E] Encountered an error in forward function: CUDA error: an illegal memory access was encountered
