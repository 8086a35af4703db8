schema_version: 1
id: flashinfer-jit-toolkit
title: The CUDA toolkit is missing or too old to compile kernels
category: environment
requires:
  - event:
      message:
        - 'Could not find nvcc'
        - 'No such file or directory: ''[\w/.-]{0,60}nvcc'''
        - 'bin/nvcc: (?:not found|No such file)'
        - 'nvcc fatal\s{0,6}: (?:Unsupported gpu architecture|Unknown option)'
        - 'FlashInfer requires GPUs with sm75 or higher'
        - 'CUDA_HOME environment variable is not set'
mechanism: >-
  Kernels are compiled on first use with the local toolkit. sm_120 needs 12.9 or newer; on such a card, a
  message about sm75 is about the toolkit, not the GPU.
restart: fails
workarounds:
  - action: >-
      Install a CUDA toolkit that knows this GPU (12.9 or newer for sm_120), and point CUDA_HOME at it.
    status: reported
    source: https://github.com/vllm-project/vllm/issues/50705
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/3675
  - https://github.com/flashinfer-ai/flashinfer/issues/1657
examples:
  matches:
    - |
      RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist
  misses:
    - |
      RuntimeError: Failed to find C compiler. Please specify via CC environment variable.
