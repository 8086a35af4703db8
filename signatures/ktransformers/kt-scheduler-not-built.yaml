schema_version: 1
id: kt-scheduler-not-built
title: KTransformers' balance_serve scheduler was not built
category: environment
requires:
  - event:
      kind: exception
      message: 'No module named ''sched_ext'''
refines: missing-module
mechanism: The scheduler is a separate extension, which the installer builds only when asked to.
restart: fails
workarounds:
  - action: Reinstall with `USE_BALANCE_SERVE=1 bash ./install.sh`, and check that its CMake step succeeds.
    status: reported
    source: https://github.com/kvcache-ai/ktransformers/pull/2137
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/1017
examples:
  matches:
    - |
      ModuleNotFoundError: No module named 'sched_ext'
  misses:
    - |
      ModuleNotFoundError: No module named 'kt_kernel'
