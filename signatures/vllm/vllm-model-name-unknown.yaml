schema_version: 1
id: vllm-model-name-unknown
title: A request names a model that this server does not serve
category: request
outcome: error
requires:
  - event:
      message: 'The model `[^`\n]{1,200}` does not exist'
mechanism: >-
  The request's `model` must equal the served name exactly, which by default is the path or hub name given
  at launch.
workarounds:
  - action: Send a name that GET /v1/models lists, or start the server with --served-model-name.
    status: untested
examples:
  matches:
    - |
      openai.NotFoundError: Error code: 404 - {'message': 'The model `llama` does not exist.'}
  misses:
    - |
      OSError: /models/llama does not appear to have a file named config.json.
