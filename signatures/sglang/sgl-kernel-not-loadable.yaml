schema_version: 1
id: sgl-kernel-not-loadable
title: SGLang's compiled kernels cannot be loaded
category: environment
role: symptom
outcome: crash
requires:
  - event:
      message: 'Could not load any common_ops library'
mechanism: >-
  The message lists GPU variants, but the reason is under "Error details from previous import attempts": a
  kernel wheel built for another PyTorch or CUDA major, or a missing system library.
restart: fails
workarounds:
  - action: >-
      For "undefined symbol" or a missing CUDA library, install the PyTorch version and CUDA variant that
      this SGLang release pins.
    status: reported
    source: https://github.com/sgl-project/sglang/issues/5247
  - action: For libnuma.so.1, run `apt-get install libnuma1`.
    status: confirmed
    source: https://github.com/odysseus-dev/odysseus/pull/6257
sources:
  - https://github.com/sgl-project/sglang/pull/30562
  - https://github.com/kvcache-ai/ktransformers/issues/1960
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sgl_kernel/load_utils.py", line 335, in _load_architecture_specific_ops
          raise ImportError(error_msg)
      ImportError: 
      [sgl_kernel] CRITICAL: Could not load any common_ops library!
  misses:
    - |
      ModuleNotFoundError: No module named 'sgl_kernel'
