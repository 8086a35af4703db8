schema_version: 1
id: remote-module-missing
title: A worker cannot import the checkpoint's own code
category: environment
refines: missing-module
requires:
  - event:
      message: 'No module named ''transformers_modules'
mechanism: >-
  Remote code is imported from a generated package under the Hugging Face cache. A dot in the model folder's
  name breaks that package's path, and a worker on another node may not have it yet.
restart: fails
workarounds:
  - action: >-
      If the model folder's name has a dot, rename it; across nodes, make the model and HF_HOME the same on
      all of them.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/8745
examples:
  matches:
    - |
      ModuleNotFoundError: No module named 'transformers_modules.lab.Model-3'
  misses:
    - |
      ModuleNotFoundError: No module named 'transformers'
