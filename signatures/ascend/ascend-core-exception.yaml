schema_version: 1
id: ascend-core-exception
title: A kernel faulted on an Ascend NPU
category: gpu-fault
role: detection
requires:
  - event:
      message:
        - 'The (?:vector core|aicore|aicpu) execution is abnormal'
        - 'exception of (?:fftsplus )?(?:aivec|aicore|aivector) error'
        - 'error code is 5070(?:11|15|18|35)\b'
mechanism: >-
  An operator raised an exception on an AI core or vector core, most often over an address out of range.
  Operators run asynchronously, so the traceback shows the next synchronisation.
restart: recurs
next_steps:
  - >-
    Rerun in eager mode with ASCEND_LAUNCH_BLOCKING=1, so that the traceback stops at the operator that
    faults, and keep the plog files under ~/ascend/log.
examples:
  matches:
    - |
      RuntimeError: ACL stream synchronize failed, error code is 507035
  misses:
    - |
      RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB
