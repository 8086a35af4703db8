schema_version: 1
id: nixl-backend-setup-failed
title: NIXL cannot set up its backend or register memory
category: communication
refines: nixl-ucx-without-cuda
requires:
  - event:
      message: 'nixlBackendError: NIXL_ERR_BACKEND'
      frame: 'register_memory|registerMem|create_backend|createBackend'
unless:
  - event:
      message:
        - 'transports? ''cuda_\w+''.{0,60}(?:are|is) not available'
        - 'VRAM memory is detected as host by UCX'
        - 'UCX CUDA support was not found'
      any_process: true
mechanism: >-
  The exception hides UCX's reason. A known one is a UCX that was built without CUDA, or a second UCX that
  shadows the right one.
restart: fails
next_steps:
  - Add the `UCX  WARN` and `UCX  ERROR` lines from before the traceback; they give the reason.
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/nixl/_api.py", line 212, in register_memory
      nixl._bindings.nixlBackendError: NIXL_ERR_BACKEND
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/nixl/_api.py", line 212, in transfer
      nixl._bindings.nixlBackendError: NIXL_ERR_BACKEND
