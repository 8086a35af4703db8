schema_version: 1
id: hub-unreachable
title: The model could not be downloaded
category: model
requires:
  - event:
      kind: exception
      message:
        - 'We couldn''t connect to ''https://'
        - 'OfflineModeIsEnabled: Cannot reach'
        - 'LocalEntryNotFoundError'
        - 'HTTPSConnectionPool\(host=''[\w.-]{0,40}(?:huggingface\.co|hf\.co|hf-mirror\.com)'''
mechanism: >-
  The model was given by its hub name, the files are not all in the cache, and the hub is out of reach or
  offline mode is on.
restart: helps
workarounds:
  - action: Download the model first with the `hf` command, and pass its local path.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      OSError: We couldn't connect to 'https://huggingface.co' to load this file, couldn't find it in the cached files
  misses:
    - |
      OSError: You are trying to access a gated repo.
