schema_version: 1
id: too-many-open-files
title: File descriptors ran out
category: host-resource
requires:
  - event:
      message: 'Too many open files'
mechanism: >-
  The process reached its limit of open files. Every connection, ZeroMQ socket and shared tensor holds one,
  so either the limit is too low for the load or descriptors leak.
restart: recurs
workarounds:
  - action: >-
      Raise the limit before the launch: `ulimit -n 65535`, or `docker run --ulimit nofile=65535:65535`.
    status: untested
    cost: A leak only takes longer to reach it.
next_steps:
  - 'Watch `ls /proc/PID/fd | wc -l` under steady load: a count that keeps rising is a leak.'
examples:
  matches:
    - |
      OSError: [Errno 24] Too many open files
    - |
      zmq.error.ZMQError: Too many open files
  misses:
    - |
      FileNotFoundError: [Errno 2] No such file or directory: 'config.json'
