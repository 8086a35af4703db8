schema_version: 1
id: sglang-cudnn-too-old
title: SGLang refuses PyTorch 2.9.1 with this cuDNN
category: environment
requires:
  - event:
      message: 'PyTorch 2\.9\.1 & CuDNN Compatibility Issue Detected'
mechanism: >-
  With cuDNN before 9.15, PyTorch 2.9.1's Conv3d is very slow and takes far more memory, so SGLang will not
  start a multimodal model.
restart: fails
versions:
  - package: sglang
    fixed: 0.5.10
    source: https://github.com/sgl-project/sglang/pull/20282
workarounds:
  - action: 'Install cuDNN 9.16: nvidia-cudnn-cu12==9.16.0.29, or the cu13 package for CUDA 13.'
    status: confirmed
    source: https://github.com/sgl-project/sglang/pull/17668
  - action: Set SGLANG_DISABLE_CUDNN_CHECK=1.
    engines: [sglang]
    set: {env.SGLANG_DISABLE_CUDNN_CHECK: 1}
    status: confirmed
    cost: Image encoders that use Conv3d stay slow.
    source: https://github.com/gpustack/gpustack/issues/4407
  - action: Upgrade to SGLang 0.5.10 or later, which avoids that Conv3d and drops the check.
    engines: [sglang]
    status: confirmed
    source: https://github.com/sgl-project/sglang/pull/20282
sources:
  - https://github.com/sgl-project/sglang/pull/14119
  - https://github.com/ai-dynamo/dynamo/issues/5482
examples:
  matches:
    - |
      RuntimeError: CRITICAL WARNING: PyTorch 2.9.1 & CuDNN Compatibility Issue Detected
  misses:
    - |
      RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED
