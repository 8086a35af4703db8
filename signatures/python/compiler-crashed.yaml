schema_version: 1
id: compiler-crashed
title: The CUDA compiler crashed
category: environment
refines: [build-tool-crashed, exit-native-signal]
requires:
  - event:
      message:
        - '''(?:ptxas|cicc|cudafe\+\+)'' died due to signal 11'
        - 'ptxas terminated \(signal: 11\)'
mechanism: >-
  The toolkit's own compiler segfaulted on a kernel. That is a defect of this toolkit release, met with
  heavily templated kernels such as FlashAttention 3.
restart: fails
workarounds:
  - action: >-
      Build with the CUDA toolkit version that the project's own images use, or install a prebuilt wheel.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/15435
  - https://github.com/vllm-project/vllm/issues/15452
examples:
  matches:
    - |
      nvcc error   : 'ptxas' died due to signal 11 (Invalid memory reference)
      ninja: build stopped: subcommand failed.
  misses:
    - |
      nvcc error   : 'cicc' died due to signal 9 (Kill signal)
      ninja: build stopped: subcommand failed.
