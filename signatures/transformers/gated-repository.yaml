schema_version: 1
id: gated-repository
title: The model's repository is gated or private
category: model
requires:
  - event:
      kind: [exception, error]
      message:
        - 'Cannot access gated repo'
        - 'You are trying to access a gated repo'
        - '40[13] Client Error.{0,200}huggingface\.co'
mechanism: >-
  The hub refused the download: no token reached this process, or the token's account has not been granted
  access. A misspelt name gives the same 401.
restart: fails
workarounds:
  - action: Request access on the model's page, and pass a valid token in HF_TOKEN, into the container too.
    status: confirmed
    source: https://build.nvidia.com/spark/trt-llm/troubleshooting.md
examples:
  matches:
    - |
      huggingface_hub.errors.GatedRepoError: 401 Client Error. Cannot access gated repo for url https://huggingface.co/lab/model/resolve/main/config.json.
  misses:
    - |
      OSError: We couldn't connect to 'https://huggingface.co' to load this file
