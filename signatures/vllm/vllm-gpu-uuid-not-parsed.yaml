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
versions:
  - package: vllm
    fixed: 0.24.0
    source: https://github.com/vllm-project/vllm/pull/45026
workarounds:
  - action: >-
      Set CUDA_VISIBLE_DEVICES to indexes; for MIG, expose one instance to the container and leave the
      variable unset.
    status: untested
  - action: Upgrade to vLLM 0.24.0 or later, which looks UUIDs up.
    engines: [vllm]
    status: confirmed
    cost: It needs the whole UUID. No report was seen that confirms it for MIG.
    source: https://github.com/vllm-project/vllm/pull/45026
examples:
  matches:
    - |
      ValueError: invalid literal for int() with base 10: 'MIG-8f2c1a90-77aa-5b1e-9c1d-000000000000'
  misses:
    - |
      ValueError: invalid literal for int() with base 10: 'tcp://192.0.2.40:8000'
