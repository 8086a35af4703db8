schema_version: 1
id: tokenizer-format-newer
title: The tokenizer file is newer than the installed libraries
category: model
requires:
  - event:
      message:
        - 'did not match any variant of untagged enum'
        - 'Tokenizer class \w+ does not exist or is not currently imported'
mechanism: >-
  The tokenizer was saved by a later release of Transformers or tokenizers, or its class ships with the
  checkpoint as remote code. A truncated tokenizer.json gives the same error.
restart: fails
workarounds:
  - action: Upgrade `transformers` and `tokenizers`, or the engine that pins them.
    status: untested
  - action: Use the base model's tokenizer files.
    status: untested
examples:
  matches:
    - |
      Exception: data did not match any variant of untagged enum ModelWrapper at line 757443 column 3
  misses:
    - |
      OSError: Can't load tokenizer for '/models/x'.
