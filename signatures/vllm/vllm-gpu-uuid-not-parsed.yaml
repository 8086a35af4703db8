schema_version: 1
id: vllm-gpu-uuid-not-parsed
title: CUDA_VISIBLE_DEVICES holds UUIDs where vLLM expects numbers
category: code-defect
requires:
  - event:
      message: 'invalid literal for int\(\) with base 10: ''(?:GPU|MIG)-'
mechanism: >-
  Some schedulers, and MIG, name devices by UUID, and this code path converts each entry to an index.
restart: fails
workarounds:
  - action: >-
      Set CUDA_VISIBLE_DEVICES to indexes; for MIG, expose one instance to the container and leave the
      variable unset.
    status: untested
examples:
  matches:
    - |
      ValueError: invalid literal for int() with base 10: 'MIG-8f2c1a90-77aa-5b1e-9c1d-000000000000'
  misses:
    - |
      ValueError: invalid literal for int() with base 10: 'tcp://192.0.2.40:8000'
