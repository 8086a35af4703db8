schema_version: 1
id: chat-template-missing
title: The tokenizer has no chat template
category: model
outcome: error
requires:
  - event:
      message:
        - 'default chat template is no longer allowed'
        - 'Cannot use (?:chat template functions|apply_chat_template\(?\)?) because'
mechanism: >-
  Chat requests are turned into a prompt by a template in the tokenizer's files. Base models, and copies
  that lost chat_template.jinja, have none.
restart: fails
workarounds:
  - action: Serve the instruction-tuned checkpoint, or pass a template with --chat-template.
    engines: [vllm, sglang]
    status: untested
  - action: Send plain prompts to /v1/completions.
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/3385
examples:
  matches:
    - |
      ValueError: As of transformers v4.44, default chat template is no longer allowed, so you must provide a chat template if the tokenizer does not define one.
  misses:
    - |
      jinja2.exceptions.TemplateError: System role not supported
