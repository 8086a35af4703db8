schema_version: 1
id: unknown-option
title: This release does not know a launch option
category: configuration
outcome: crash
refines: option-refused
requires:
  - event:
      message:
        - '(?:^|error: )unrecognized arguments: '
        - 'Error: No such option: '
mechanism: >-
  Options come and go between releases, so a command from a model card may be for another version. A broken
  line continuation, or an image whose entry point already holds the command, gives the same error.
restart: fails
next_steps:
  - >-
    Compare the option with the installed release's `--help`, and check for a space after a backslash in the
    launch script.
examples:
  matches:
    - |
      api_server.py: error: unrecognized arguments: --enable-reasoning
  misses:
    - |
      api_server.py: error: argument --dtype: invalid choice: 'fp8'
