schema_version: 1
id: weight-shape-mismatch
title: A weight in the checkpoint has another shape than the model's layer
category: model
requires:
  - event:
      kind: exception
      message:
        - 'Attempted to load weight \(torch\.Size'
        - 'start \(\d+\) \+ length \(\d+\) exceeds dimension size'
        - '^AssertionError\b'
      frame: '\A.{0,200} in (?:\w{0,30}weight_loader\w{0,4}|load_\w{1,20}_weight|_load_w\d{1,2}): .{0,200}(?:shape|narrow|size\(\))'
mechanism: >-
  The layer was sized from config.json and the parallel layout, and the stored tensor does not fit it. The
  checkpoint is packed by a quantisation that the engine did not apply, its vocabulary was resized, or the
  config is another model's.
restart: fails
workarounds:
  - action: >-
      Check that config.json belongs to these weights and declares their quantisation, and try a
      tensor-parallel size of 1.
    status: untested
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/layers/linear.py", line 593, in weight_loader
          assert param_data.shape == loaded_weight.shape
      AssertionError
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/model_executor/layers/sampler.py", line 611, in forward
          assert logits.shape == expected.shape
      AssertionError
