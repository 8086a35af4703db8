schema_version: 1
id: vllm-compile-artifact-truncated
title: A half-written compile artifact was loaded
category: environment
refines: vllm-compile-cache
requires:
  - event:
      kind: exception
      message: 'UnpicklingError'
  - event:
      frame: 'torch_compile_cache|vllm/compilation/(?:compiler_interface|backends|caching)\.py'
      kind: exception
    says: the error is in compiled or cached code
restart: fails
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/compilation/compiler_interface.py", line 212, in load
      _pickle.UnpicklingError: pickle data was truncated
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/distributed/utils.py", line 212, in recv_obj
      _pickle.UnpicklingError: pickle data was truncated
