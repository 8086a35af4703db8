schema_version: 1
id: triton-cache-race
title: Ranks collided in Triton's compile cache
category: environment
requires:
  - event:
      message: '(?:No such file or directory|Stale file handle|Device or resource busy): ''[^''\n]{0,200}(?:\.triton/cache|triton_cache|/triton/\d+)/'
mechanism: >-
  Several processes compile the same kernel into one folder, and one removes a temporary file that another
  expects. Triton 2.3 and network file systems are prone to it.
restart: helps
versions:
  - package: triton
    fixed: 3.2.0
    source: https://github.com/vllm-project/vllm/pull/13791
workarounds:
  - action: Point TRITON_CACHE_DIR at a local disk, with a folder for each server.
    status: untested
  - action: Upgrade the engine to a release with Triton 3.2.0 or later, which has the fix.
    status: confirmed
    source: https://github.com/vllm-project/vllm/pull/13791
sources:
  - https://github.com/IBM/vllm/pull/34
  - https://github.com/vllm-project/vllm/issues/6180
  - https://github.com/sgl-project/sglang/issues/472
  - https://github.com/triton-lang/triton/issues/2688
examples:
  matches:
    - |
      FileNotFoundError: [Errno 2] No such file or directory: '/home/ops/.triton/cache/9f21/fused_moe_kernel.cubin.tmp.pid_71_40112'
  misses:
    - |
      FileNotFoundError: [Errno 2] No such file or directory: '/models/x/config.json'
