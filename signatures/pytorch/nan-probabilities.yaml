schema_version: 1
id: nan-probabilities
title: NaN or infinite probabilities reached the sampler
category: code-defect
requires:
  - event:
      message: 'RuntimeError: probability tensor contains either'
mechanism: >-
  The logits were already NaN or infinite when the sampler checked them. Usual sources are an overflow in
  float16, a damaged or wrongly quantised checkpoint, and a temperature very close to zero.
restart: recurs
workarounds:
  - action: If the model runs in float16, use --dtype bfloat16.
    engines: [vllm, sglang]
    status: untested
  - action: Send a temperature of exactly 0 for greedy decoding, not a tiny positive one.
    status: untested
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/layers/sampler.py", line 561, in _random_sample
      RuntimeError: probability tensor contains either `inf`, `nan` or element < 0
  misses:
    - |
      ValueError: temperature must be non-negative, got -1.0.
