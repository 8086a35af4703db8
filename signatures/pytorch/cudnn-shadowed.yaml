schema_version: 1
id: cudnn-shadowed
title: Another cuDNN shadows the one that PyTorch brings
category: environment
requires:
  - event:
      kind: exception
      message:
        - 'cuDNN version incompatibility: PyTorch was compiled'
        - 'CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH'
mechanism: >-
  PyTorch's wheels bring their own cuDNN, and LD_LIBRARY_PATH or a second pip package supplies another
  version first.
restart: fails
workarounds:
  - action: Take the other cuDNN out of LD_LIBRARY_PATH, or uninstall the second nvidia-cudnn package.
    status: reported
    source: https://github.com/invoke-ai/InvokeAI/pull/6052
examples:
  matches:
    - |
      RuntimeError: cuDNN version incompatibility: PyTorch was compiled  against (9, 8, 0) but found runtime version (9, 1, 0).
  misses:
    - |
      RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED
