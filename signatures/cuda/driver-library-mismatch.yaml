schema_version: 1
id: driver-library-mismatch
title: The loaded driver and its libraries have different versions
category: environment
requires:
  - event:
      message:
        - 'Driver/library version mismatch'
        - 'NVMLError_LibRmVersionMismatch'
mechanism: >-
  The driver's packages were upgraded, often by unattended updates, while the old kernel module stayed
  loaded.
restart: drain
workarounds:
  - action: Drain and reboot the host, so that the new kernel module is loaded.
    status: untested
examples:
  matches:
    - |
      RuntimeError: Failed to initialize NVML: Driver/library version mismatch
  misses:
    - |
      RuntimeError: Failed to initialize NVML: Unknown Error
