schema_version: 1
id: ninja-missing
title: The ninja build tool is not on PATH
category: environment
requires:
  - event:
      message:
        - 'Ninja is required to load C\+\+ extensions'
        - 'No such file or directory: ''ninja'''
mechanism: >-
  Kernels are compiled on first use with ninja. pip puts it in the environment's bin folder, which is not on
  PATH when the interpreter is called by its full path, as from a service.
restart: fails
workarounds:
  - action: Install ninja, and activate the environment or put its bin folder on PATH.
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/2527
examples:
  matches:
    - |
      FileNotFoundError: [Errno 2] No such file or directory: 'ninja'
  misses:
    - |
      RuntimeError: Ninja build failed. Ninja output:
