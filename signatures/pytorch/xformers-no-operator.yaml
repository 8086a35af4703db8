schema_version: 1
id: xformers-no-operator
title: xFormers has no attention kernel for this GPU or build
category: environment
requires:
  - event:
      message: 'No operator found for `memory_efficient_attention_forward`'
mechanism: >-
  xFormers lists why it rejected each kernel. "wasn't build with CUDA support" means that its wheel is for
  another PyTorch; otherwise the GPU, the type or the head size is not supported.
restart: fails
workarounds:
  - action: >-
      Install the xFormers release that was built for the installed PyTorch, or choose another attention
      backend.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/10662
examples:
  matches:
    - |
      NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:
  misses:
    - |
      NotImplementedError: Could not run 'aten::empty' with arguments from the 'SparseCUDA' backend.
