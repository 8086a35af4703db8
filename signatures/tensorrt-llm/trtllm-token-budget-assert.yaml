schema_version: 1
id: trtllm-token-budget-assert
title: A batch overshot the token budget and killed the event loop
category: code-defect
requires:
  - event:
      message: '(?:AssertionError|error in forward function): .{0,80}total_num_tokens.{0,80}max_num_tokens'
mechanism: >-
  With KV offload, chunked prefill and partial reuse together under load, the scheduler builds a batch above
  max_num_tokens. The assertion ends the event-loop thread, so later requests wait for ever while /v1/models
  still answers.
restart: helps
workarounds:
  - action: Restart, and keep the request rate lower.
    status: confirmed
    cost: The lower rate stayed clean in one report.
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/13318
  - action: 'Set kv_cache_config.enable_partial_reuse: false.'
    engines: [tensorrt-llm]
    set: {kv_cache_config.enable_partial_reuse: false}
    status: untested
    cost: Less prefix reuse.
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/pyexecutor/model_engine.py", line 591, in _prepare_tp_inputs
      AssertionError: total_num_tokens (8213) should be less than or equal to max_num_tokens (8192)
    - |
      [04/22/2026-10:00:00] [TRT-LLM] [E] Encountered an error in forward function: total_num_tokens (8213) should be less than or equal to max_num_tokens (8192)
  misses:
    - |
      ValueError: The sum of prompt length (9100.0), query length (0) should not exceed max_num_tokens (8192)
