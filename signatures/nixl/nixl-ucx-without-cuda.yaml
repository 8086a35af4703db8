schema_version: 1
id: nixl-ucx-without-cuda
title: NIXL loaded a UCX without CUDA support
category: environment
requires:
  - event:
      message:
        - 'nixlBackendError: NIXL_ERR_BACKEND'
        - 'VRAM memory is detected as host by UCX.{0,120}registration cannot proceed'
  - event:
      message:
        - 'transports? ''cuda_\w+''.{0,60}(?:are|is) not available'
        - 'VRAM memory is detected as host by UCX'
        - 'UCX CUDA support was not found'
      any_process: true
    says: UCX reports that it has no CUDA transport
mechanism: >-
  Host memory registers and GPU memory does not, because the UCX that got loaded was built without CUDA, or
  a second UCX shadows the right one.
restart: fails
workarounds:
  - action: Check that the process can reach the driver, and remove any other UCX from LD_LIBRARY_PATH.
    status: reported
    source: https://github.com/ai-dynamo/nixl/issues/334
  - action: Build UCX with CUDA support, as NIXL's Dockerfile does.
    status: reported
    source: https://github.com/ai-dynamo/nixl/issues/96
sources:
  - https://github.com/LMCache/LMCache/issues/605
examples:
  matches:
    - |
      [1746000000.120034] [node:88 :0] ucp_context.c:1268 UCX  WARN  transports 'cuda_ipc','cuda_copy' are not available, please use one or more of: self, tcp
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/nixl/_api.py", line 217, in register_memory
      nixl._bindings.nixlBackendError: NIXL_ERR_BACKEND
    - |
      E0608 10:49:50.145396     474 ucx_utils.cpp:592] VRAM memory is detected as host by UCX. UCX is likely not configured with CUDA support. VRAM registration cannot proceed.
      nixl._bindings.nixlBackendError: NIXL_ERR_BACKEND
  misses:
    - |
      nixl._bindings.nixlRemoteDisconnectError: NIXL_ERR_REMOTE_DISCONNECT
