schema_version: 1
id: checkpoint-truncated
title: A weight file is damaged or incomplete
category: model
requires:
  - event:
      message:
        - 'Error while deserializing header'
        - 'PytorchStreamReader failed reading zip archive'
        - 'invalid load key, ''v'''
mechanism: >-
  A shard is shorter than its header says, or is not a weight file at all: an interrupted download, a bad
  upload, or a Git LFS pointer that was never fetched.
restart: fails
workarounds:
  - action: Fetch an intact copy of the checkpoint.
    status: confirmed
    source: https://github.com/QwenLM/Qwen3-VL/issues/264
next_steps:
  - >-
    Compare the sizes and checksums of the shards with the repository's. A file of about 130 bytes is an LFS
    pointer.
sources:
  - https://github.com/vllm-project/vllm/issues/15445
examples:
  matches:
    - |
      safetensors_rust.SafetensorError: Error while deserializing header: MetadataIncompleteBuffer
  misses:
    - |
      _pickle.UnpicklingError: invalid load key, '\x00'.
