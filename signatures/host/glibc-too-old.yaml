schema_version: 1
id: glibc-too-old
title: The system's C library is older than the wheel needs
category: environment
requires:
  - event:
      message: 'version [`'']GLIBC_[\d.]+'' not found'
mechanism: >-
  A prebuilt extension was compiled on a newer Linux distribution. glibc belongs to the system and cannot be
  upgraded from pip or conda.
restart: fails
workarounds:
  - action: Run in the engine's container image, or build that package from source on this host.
    status: untested
examples:
  matches:
    - |
      ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found (required by /opt/venv/lib/python3.11/site-packages/flash_attn_2_cuda.so)
  misses:
    - |
      ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.32' not found
