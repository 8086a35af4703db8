schema_version: 1
id: architecture-unsupported
title: This engine release does not support the model's architecture
category: model
requires:
  - event:
      message:
        - 'Unknown architecture for AutoModelForCausalLM'
        - 'Model architectures? .{1,200} (?:are|is) not supported for now'
        - 'Unsupported architectures: '
        - 'has no (?:vLLM|SG[Ll]ang) implementation'
        - 'Cannot find model module\. .{1,100} is not a registered model'
mechanism: >-
  The `architectures` entry of the checkpoint's config.json names a class that this release does not
  implement. If an import error came first, the implementation exists but could not be loaded.
restart: fails
workarounds:
  - action: Upgrade to a release whose list of supported models has this architecture.
    status: untested
  - action: >-
      If the model is listed as supported, name its implementation: --hf-overrides '{"architectures":
      ["NAME"]}'.
    engines: [vllm]
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/7706
examples:
  matches:
    - |
      ValueError: Model architectures ['NewLabForCausalLM'] are not supported for now. Supported architectures: ['LlamaForCausalLM']
    - |
      ValueError: Unknown architecture for AutoModelForCausalLM: NewLabForCausalLM
  misses:
    - |
      ValueError: Model architectures ['LlamaForCausalLM'] failed to be inspected. Please check the logs for more details.
