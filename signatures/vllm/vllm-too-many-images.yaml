schema_version: 1
id: vllm-too-many-images
title: A request has more images than the server allows
category: request
outcome: error
requires:
  - event:
      message:
        - 'At most \d+ \w+\(s\) may be provided in one (?:request|prompt)'
        - 'in `--limit-mm-per-prompt`, but (?:found|passed) \d+'
mechanism: >-
  vLLM reserves memory for a fixed number of images, videos and audio clips a prompt. Earlier turns of a
  conversation count too.
workarounds:
  - action: 'Raise the count in --limit-mm-per-prompt, for example ''{"image": 4}'' (image=4 up to vLLM 0.8.4).'
    engines: [vllm]
    status: confirmed
    cost: More GPU memory is reserved for the encoder.
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
examples:
  matches:
    - |
      ValueError: At most 1 image(s) may be provided in one request.
  misses:
    - |
      ValueError: Unknown part type: file
