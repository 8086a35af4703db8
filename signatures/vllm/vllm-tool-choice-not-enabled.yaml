schema_version: 1
id: vllm-tool-choice-not-enabled
title: A request asks for tool calls that the server was not started for
category: request
outcome: error
requires:
  - event:
      message: 'tool choice requires --enable-auto-tool-choice'
mechanism: >-
  Automatic tool choice needs a parser for the model's own call format, and none is on by default. Many
  clients send it with every request.
workarounds:
  - action: Add --enable-auto-tool-choice, and --tool-call-parser with the parser for this model.
    engines: [vllm]
    status: untested
examples:
  matches:
    - |
      openai.BadRequestError: Error code: 400 - {'message': '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'}
  misses:
    - |
      openai.BadRequestError: Error code: 400 - {'message': 'max_tokens must be at least 1, got 0.'}
