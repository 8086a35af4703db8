schema_version: 1
id: remote-code-not-trusted
title: The checkpoint needs its own Python code
category: model
requires:
  - event:
      message:
        - 'contains custom code which must be executed'
        - 'requires you to execute the (?:configuration|tokenizer|modeling) file'
mechanism: >-
  The model's config or tokenizer class ships in the repository, and Transformers runs it only with consent.
restart: fails
workarounds:
  - action: After reading that code, add --trust-remote-code.
    engines: [vllm, sglang]
    status: untested
    cost: It runs the repository's code with the server's rights.
  - action: After reading that code, add --trust_remote_code.
    engines: [tensorrt-llm]
    status: untested
    cost: It runs the repository's code with the server's rights.
examples:
  matches:
    - |
      ValueError: The repository lab/model contains custom code which must be executed to correctly load the model. Please pass the argument `trust_remote_code=True` to allow custom code to be run.
  misses:
    - |
      ValueError: Unrecognized configuration class
