schema_version: 1
id: sglang-capture-oom
title: GPU memory ran out during SGLang's CUDA graph capture
category: gpu-oom
refines: oom-graph-capture
requires:
  - event:
      message: '(?:CUDA|HIP)(?: error:)? out of memory'
  - event:
      message: 'Capture cuda graph failed'
    says: SGLang reports that the capture failed
unless:
  - event:
      frame: '\bin (?:capture_one_batch_size|init_cuda_graphs|init_device_graphs)\b'
restart: fails
examples:
  matches:
    - |
      Exception: Capture cuda graph failed: CUDA out of memory. Tried to allocate 1.74 GiB.
  misses:
    - |
      Exception: Capture cuda graph failed: shape mismatch
