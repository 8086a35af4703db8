schema_version: 1
id: flashinfer-sampler-build-failed
title: FlashInfer's sampling kernel cannot be compiled
category: environment
refines: [flashinfer-jit-toolkit, ninja-missing, build-step-failed]
requires:
  - event:
      kind: exception
      message:
        - 'Ninja build failed'
        - 'Error building extension'
        - 'Could not find nvcc'
        - 'No such file or directory: ''(?:ninja|[\w/.-]{0,60}nvcc)'''
        - 'FlashInfer requires GPUs with sm75 or higher'
      frame: 'flashinfer/sampling\.py in '
mechanism: >-
  The sampler is compiled on first use, which takes a complete CUDA toolkit that suits this FlashInfer and
  this GPU. The engine does not fall back to its own sampler.
restart: fails
workarounds:
  - action: Set VLLM_USE_FLASHINFER_SAMPLER=0.
    engines: [vllm]
    set: {env.VLLM_USE_FLASHINFER_SAMPLER: 0}
    status: reported
    cost: Slower top-k and top-p sampling.
    source: https://github.com/SystemPanic/flashinfer-windows/issues/6
  - action: Set --sampling-backend pytorch.
    engines: [sglang]
    set: {sampling_backend: pytorch}
    status: untested
    cost: Slower top-k and top-p sampling.
sources:
  - https://github.com/vllm-project/vllm/issues/49497
  - https://github.com/flashinfer-ai/flashinfer/issues/1532
  - https://github.com/kserve/kserve/issues/4565
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/sample/ops/topk_topp_sampler.py", line 305, in flashinfer_sample
        File "/opt/venv/lib/python3.12/site-packages/flashinfer/sampling.py", line 268, in get_sampling_module
        File "/opt/venv/lib/python3.12/site-packages/flashinfer/jit/cpp_ext.py", line 575, in get_cuda_path
      RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/flashinfer/prefill.py", line 659, in get_batch_prefill_module
        File "/opt/venv/lib/python3.12/site-packages/flashinfer/jit/cpp_ext.py", line 575, in get_cuda_path
      RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist
