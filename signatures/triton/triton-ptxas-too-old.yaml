schema_version: 1
id: triton-ptxas-too-old
title: Triton's assembler does not know this GPU
category: environment
requires:
  - event:
      message: 'is not defined for option ''gpu-name'''
mechanism: The ptxas bundled with Triton is older than the GPU.
restart: fails
workarounds:
  - action: Point TRITON_PTXAS_PATH at the CUDA toolkit's ptxas.
    set: {env.TRITON_PTXAS_PATH: /usr/local/cuda/bin/ptxas}
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/triton/backends/nvidia/compiler.py", line 461, in make_cubin
      triton.runtime.errors.PTXASError: PTXAS error: Internal Triton PTX codegen error
      `ptxas` stderr:
      ptxas fatal   : Value 'sm_121a' is not defined for option 'gpu-name'
  misses:
    - |
      RuntimeError: PassManager::run failed
