schema_version: 1
id: triton-toolchain
title: Triton cannot build its C launcher
category: environment
requires:
  - event:
      message:
        - 'Failed to find C compiler'
        - 'Python\.h: No such file or directory'
        - '/ld: cannot find -l(?::lib)?cuda'
        - 'Command ''\[''[\w/.-]{0,80}(?:gcc|cc|clang)'', .{0,400}cuda_utils'
mechanism: >-
  Triton compiles a small C module at run time, which needs a compiler, Python's headers and libcuda.
  Runtime-only images lack them. The compiler's own line comes before the Python traceback.
restart: fails
workarounds:
  - action: 'Install a C compiler and the headers for this Python: `apt-get install gcc python3-dev`.'
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/27890
  - https://github.com/vllm-project/vllm/issues/15329
examples:
  matches:
    - |
      RuntimeError: Failed to find C compiler. Please specify via CC environment variable.
  misses:
    - |
      RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist
