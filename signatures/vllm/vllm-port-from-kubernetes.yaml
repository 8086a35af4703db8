schema_version: 1
id: vllm-port-from-kubernetes
title: Kubernetes set VLLM_PORT to a service's address
category: configuration
requires:
  - event:
      message:
        - 'VLLM_PORT ''tcp://.{0,80}appears to be a URI'
        - 'invalid literal for int\(\) with base 10: ''tcp://'
mechanism: >-
  Kubernetes gives every pod a NAME_PORT=tcp://... variable for each Service, so a Service named vllm
  overwrites vLLM's own VLLM_PORT.
restart: fails
workarounds:
  - action: Rename the Service to something other than vllm.
    status: reported
    source: https://github.com/vllm-project/vllm/pull/18209
  - action: 'Set `enableServiceLinks: false` in the pod''s spec.'
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/15613
  - https://github.com/vllm-project/vllm/issues/34199
examples:
  matches:
    - |
      ValueError: invalid literal for int() with base 10: 'tcp://192.0.2.40:8000'
  misses:
    - |
      ValueError: invalid literal for int() with base 10: 'GPU-8f2c'
