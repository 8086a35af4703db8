schema_version: 1
id: kt-kernel-missing
title: KTransformers' CPU kernels are not installed
category: environment
refines: missing-module
requires:
  - event:
      kind: exception
      message:
        - 'kt_kernel is not installed'
        - 'No module named ''(?:kt_kernel|kt_kernel_ext|cpuinfer_ext|KTransformersOps|vLLMMarlin)\b'
mechanism: >-
  The compiled part of KTransformers is a separate build. It is absent from this environment, or its import
  failed and the failure was swallowed.
restart: fails
workarounds:
  - action: Install kt-kernel into the server's environment, as its README describes.
    status: confirmed
    source: https://github.com/kvcache-ai/ktransformers/issues/1608
next_steps:
  - Run `python -c "import kt_kernel"` to see the true import error.
examples:
  matches:
    - |
      ImportError: kt_kernel is not installed. To use KTransformers EP wrapper, please install kt_kernel.
  misses:
    - |
      ModuleNotFoundError: No module named 'sgl_kernel'
