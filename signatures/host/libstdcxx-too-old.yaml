schema_version: 1
id: libstdcxx-too-old
title: The C++ runtime is older than the extension needs
category: environment
requires:
  - event:
      message: 'version [`''](?:GLIBCXX|CXXABI)_[\d.]+'' not found'
mechanism: >-
  The libstdc++ that got loaded, usually conda's, is older than the compiler that built the extension.
restart: fails
workarounds:
  - action: Upgrade the environment's libstdc++ (in conda, the libstdcxx-ng package).
    status: reported
    cost: For one user, only relinking it to the system's did not help.
    source: https://github.com/kvcache-ai/ktransformers/issues/524
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/439
examples:
  matches:
    - |
      ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by /opt/conda/lib/python3.11/site-packages/cpuinfer_ext.so)
  misses:
    - |
      ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found
