schema_version: 1
id: vllm-multimodal-placeholders
title: An image's tokens do not match its placeholders in the prompt
category: code-defect
requires:
  - event:
      message: 'Attempted to assign .{1,400} (?:multimodal|image) tokens to \d+ placeholders'
unless:
  - event:
      message: 'Error code: 400 - .{0,80}Attempted to assign'
      kind: [exception, error]
mechanism: >-
  The encoder made more or fewer embeddings than the prompt has slots for. On the V0 engine, chunked prefill
  cuts an image in two; otherwise the prompt was truncated, holds stray image tokens, or the processor comes
  from another Transformers version.
restart: recurs
workarounds:
  - action: On the V0 engine, turn chunked prefill off, or use V1.
    engines: [vllm]
    status: reported
    source: https://github.com/vllm-project/vllm/issues/15764
  - action: Raise --max-model-len above the image and text tokens together.
    engines: [vllm]
    status: reported
    source: https://github.com/vllm-project/vllm/issues/7996
  - action: Install the Transformers version that the model asks for.
    status: confirmed
    source: https://github.com/studio-dots-ai/dots.ocr/issues/210
examples:
  matches:
    - |
      ValueError: Attempted to assign 2 x 576 = 1152 multimodal tokens to 900 placeholders
  misses:
    - |
      ValueError: At most 1 image(s) may be provided in one request.
