schema_version: 1
id: cache-not-writable
title: A cache folder is not writable
category: environment
requires:
  - event:
      message: '(?:Permission denied|Read-only file system): ''[^''\n]{0,120}/\.?(?:cache|triton|config|flashinfer|deep_gemm|nv)\b'
mechanism: >-
  The engine and its compilers write caches under the home folder. A container that runs as an arbitrary
  user has / as its home, and a mounted cache may belong to root.
restart: fails
workarounds:
  - action: >-
      Point HOME (or XDG_CACHE_HOME, HF_HOME and TRITON_CACHE_DIR) at a folder that this user may write to.
    status: untested
examples:
  matches:
    - |
      PermissionError: [Errno 13] Permission denied: '/.cache'
  misses:
    - |
      PermissionError: [Errno 13] Permission denied: '/models/llama/model.safetensors'
