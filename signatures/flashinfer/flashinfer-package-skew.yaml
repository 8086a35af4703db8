schema_version: 1
id: flashinfer-package-skew
title: FlashInfer's packages have different versions
category: environment
requires:
  - event:
      message: 'flashinfer-(?:cubin|jit-cache) version \(.{0,60}does not match flashinfer version'
mechanism: >-
  One of flashinfer-python, flashinfer-cubin and flashinfer-jit-cache was upgraded without the others, often
  by an engine upgrade.
restart: fails
workarounds:
  - action: Install flashinfer-cubin and flashinfer-jit-cache at the version of flashinfer-python.
    status: reported
    source: https://github.com/vllm-project/vllm/issues/49804
  - action: Set FLASHINFER_DISABLE_VERSION_CHECK=1.
    set: {env.FLASHINFER_DISABLE_VERSION_CHECK: 1}
    status: confirmed
    cost: The kernels may really not match.
    source: https://github.com/vllm-project/vllm/issues/49804
examples:
  matches:
    - |
      RuntimeError: flashinfer-cubin version (0.6.12) does not match flashinfer version (0.6.14). Please install the same version of both packages.
  misses:
    - |
      ModuleNotFoundError: No module named 'flashinfer'
