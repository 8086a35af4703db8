schema_version: 1
id: flashinfer-0-4-toolkit
title: FlashInfer 0.4.0 finds no CUDA toolkit to compile with
category: environment
refines: flashinfer-jit-toolkit
requires:
  - event:
      message: ['Could not find nvcc', 'nvcc fatal', 'bin/nvcc: (?:not found|No such file)', 'FlashInfer requires GPUs with sm75']
  - fact: {name: version.flashinfer, matches: '^0\.4\.0'}
restart: fails
workarounds:
  - action: Go back to flashinfer-python 0.3.0.
    status: confirmed
    source: https://github.com/flashinfer-ai/flashinfer/issues/1919
examples:
  matches:
    - |
      flashinfer_python: 0.4.0
      RuntimeError: FlashInfer requires GPUs with sm75 or higher
