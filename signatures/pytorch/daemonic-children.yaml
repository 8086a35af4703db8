schema_version: 1
id: daemonic-children
title: The engine was started inside a daemon process
category: configuration
requires:
  - event:
      message: 'daemonic processes are not allowed to have children'
mechanism: >-
  The engine starts worker processes, and Python forbids that in a daemon, such as a multiprocessing.Pool or
  Celery worker.
restart: fails
workarounds:
  - action: Create the engine in a process that is not a daemon, or run it as a separate server.
    status: untested
examples:
  matches:
    - |
      AssertionError: daemonic processes are not allowed to have children
  misses:
    - |
      RuntimeError: Cannot re-initialize CUDA in forked subprocess.
