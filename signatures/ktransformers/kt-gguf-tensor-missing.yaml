schema_version: 1
id: kt-gguf-tensor-missing
title: A tensor that KTransformers needs is not in its weight files
category: model
requires:
  - event:
      kind: exception
      message:
        - 'can''t find [\w.]{1,120} in GGUF file'
        - 'KeyError: ''(?:blk\.\d+\.|[\w.]{1,60}\.ffn_\w{2,4}_exps)'
        - 'Key [\w.]{1,120} not found in Safetensor files'
        - 'No experts found for key'
mechanism: >-
  The weight folder lacks a shard, holds another model or a second format beside the right one, or was
  converted with tensor names that this release or this optimise rule does not read.
restart: fails
workarounds:
  - action: >-
      Point --gguf_path (or --kt-weight-path) at a folder with all the shards of one conversion and nothing
      else, from a source that this release documents.
    status: untested
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/1363
  - https://github.com/kvcache-ai/ktransformers/issues/1333
  - https://github.com/kvcache-ai/ktransformers/issues/709
  - https://github.com/kvcache-ai/ktransformers/issues/473
examples:
  matches:
    - |
      Exception: can't find token_embd.weight in GGUF file!
  misses:
    - |
      KeyError: 'layers.0.mlp.down_proj.qweight'
