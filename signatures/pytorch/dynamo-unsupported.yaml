schema_version: 1
id: dynamo-unsupported
title: torch.compile cannot trace the model's code
category: code-defect
requires:
  - event:
      type: '^torch\._dynamo\.exc\.(?:Unsupported|UserError|TorchRuntimeError|InternalTorchDynamoError|FailOnRecompileLimitHit)$'
mechanism: >-
  The engine compiles the model as one graph, and this code uses something that Dynamo cannot trace in this
  PyTorch version.
restart: fails
workarounds:
  - action: Add --enforce-eager.
    engines: [vllm]
    set: {enforce_eager: true}
    status: untested
    cost: Slower decoding.
  - action: Drop --enable-torch-compile.
    engines: [sglang]
    unset: [enable_torch_compile]
    status: untested
    cost: Slower decoding of small batches.
sources:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/_dynamo/exc.py", line 89, in unimplemented
      torch._dynamo.exc.Unsupported: Data-dependent branching
  misses:
    - |
      NotImplementedError: Unsupported dtype
