schema_version: 1
id: missing-main-guard
title: A spawned worker ran the launching script again
category: configuration
requires:
  - event:
      message: 'An attempt has been made to start a new process before the'
mechanism: >-
  Workers are started with `spawn`, which imports the main script in each of them. The script creates the
  engine at import time, so every worker tries to start workers of its own.
restart: fails
workarounds:
  - action: Move the code that creates the engine under `if __name__ == "__main__":`.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/usr/lib/python3.12/multiprocessing/spawn.py", line 692, in _check_not_importing_main
          raise RuntimeError('''
      RuntimeError: 
              An attempt has been made to start a new process before the
              current process has finished its bootstrapping phase.
  misses:
    - |
      AssertionError: daemonic processes are not allowed to have children
