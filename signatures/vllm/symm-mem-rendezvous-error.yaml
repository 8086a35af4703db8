schema_version: 1
id: symm-mem-rendezvous-error
title: Symmetric memory cannot map the other GPUs
category: gpu-runtime
requires:
  - event:
      message: 'CUDA driver error: (?:invalid device ordinal|invalid argument|the operation cannot be performed in the present state|system not yet initialized)'
      frame: '_symmetric_memory/__init__\.py in rendezvous|_SymmetricMemory\.rendezvous|device_communicators/symm_mem\.py in __init__'
mechanism: >-
  All-reduce through PyTorch's symmetric memory became vLLM's default, and some hosts cannot map their
  peers' memory that way.
restart: fails
versions:
  - package: vllm
    affected: '>=0.11.0'
    fixed: 0.11.1
    source: https://github.com/vllm-project/vllm/pull/27671
workarounds:
  - action: Set VLLM_ALLREDUCE_USE_SYMM_MEM=0.
    engines: [vllm]
    set: {env.VLLM_ALLREDUCE_USE_SYMM_MEM: 0}
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/26525
  - action: Upgrade to vLLM 0.11.1 or later, which goes on without symmetric memory.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/pull/27671
sources:
  - https://github.com/vllm-project/vllm/issues/25937
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/distributed/_symmetric_memory/__init__.py", line 399, in rendezvous
          return _SymmetricMemory.rendezvous(tensor, group_name)
      RuntimeError: CUDA driver error: invalid device ordinal
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/distributed/device_communicators/symm_mem.py", line 212, in __init__
        ...
      RuntimeError: CUDA driver error: invalid argument
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/cuda/__init__.py", line 607, in set_device
      RuntimeError: CUDA error: invalid device ordinal
