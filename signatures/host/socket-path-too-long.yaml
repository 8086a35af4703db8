schema_version: 1
id: socket-path-too-long
title: A local socket's path is too long
category: communication
requires:
  - event:
      message:
        - 'is longer than 107 characters \(sizeof\(sockaddr_un'
        - 'AF_UNIX path (?:too long|length cannot exceed)'
mechanism: >-
  Linux allows 107 characters for the path of a Unix socket. The engine and Ray put theirs under TMPDIR,
  which batch systems often set to a deep scratch folder.
restart: fails
workarounds:
  - action: Set TMPDIR=/tmp, or another short local path.
    set: {env.TMPDIR: /tmp}
    status: untested
sources:
  - https://github.com/LMCache/LMCache/issues/3529
examples:
  matches:
    - |
      OSError: AF_UNIX path too long
  misses:
    - |
      OSError: [Errno 36] File name too long: '/data/prompt'
