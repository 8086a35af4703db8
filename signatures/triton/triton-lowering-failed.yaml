schema_version: 1
id: triton-lowering-failed
title: Triton cannot compile a kernel for this GPU
category: environment
requires:
  - event:
      message: 'PassManager::run failed'
mechanism: >-
  A compiler pass rejected the kernel, most often because this Triton release does not support one of its
  operations on this GPU generation. The compiler's own `error:` line comes earlier in standard error.
restart: fails
workarounds:
  - action: >-
      Choose a backend that does not use this kernel, or install the Triton version that this PyTorch pins.
    status: untested
sources:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - https://github.com/vllm-project/vllm/issues/20303
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/triton/backends/nvidia/compiler.py", line 708, in make_llir
          pm.run(mod)
      RuntimeError: PassManager::run failed
  misses:
    - |
      triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 147456, Hardware limit: 101376.
