schema_version: 1
id: vllm-schema-unsupported
title: The structured-output backend does not support this JSON schema
category: request
outcome: error
requires:
  - event:
      message: 'contains features not supported by xgrammar'
mechanism: >-
  xgrammar implements only a part of JSON Schema, and with the backend fixed to it vLLM does not fall back
  to another.
workarounds:
  - action: >-
      Leave the structured-output backend at `auto`, or take the unsupported keywords out of the schema.
    engines: [vllm]
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/16880
examples:
  matches:
    - |
      ValueError: The provided JSON schema contains features not supported by xgrammar.
  misses:
    - |
      ValueError: Invalid grammar specification.
