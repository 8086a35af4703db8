schema_version: 1
id: model-path-not-found
title: The model's path does not hold a checkpoint
category: model
requires:
  - event:
      kind: exception
      message:
        - 'Repo id must (?:be in the form|use alphanumeric chars)'
        - 'is not a local folder and is not a valid model identifier'
        - 'does not appear to have a file named (?:config\.json|pytorch_model)'
        - 'Invalid repository ID or local directory specified'
        - 'Cannot find any model weights with'
        - 'Incorrect path_or_model_id'
mechanism: >-
  A path that does not exist is taken for a hub name, hence any talk of repository ids. In a container the
  folder is usually not mounted there; in the hub's cache, the files are under snapshots/REVISION.
restart: fails
workarounds:
  - action: >-
      Pass the folder that holds config.json and the weights, as the server's own container sees it, on
      every node.
    status: untested
examples:
  matches:
    - |
      huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/llama'.
  misses:
    - |
      OSError: You are trying to access a gated repo.
