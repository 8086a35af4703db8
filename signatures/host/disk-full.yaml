schema_version: 1
id: disk-full
title: A disk or quota is full
category: host-resource
requires:
  - event:
      message:
        - 'No space left on device'
        - 'Disk quota exceeded'
        - 'database or disk is full'
mechanism: >-
  A write failed for lack of space, inodes or quota. Downloads and compile caches go under the home folder
  and /tmp unless told otherwise, and both are often small.
restart: fails
workarounds:
  - action: >-
      Free space, or move the caches to a larger disk with HF_HOME, XDG_CACHE_HOME, TRITON_CACHE_DIR and
      TMPDIR.
    status: untested
next_steps:
  - Run `df -h` and `df -i` on the path in the traceback and on /dev/shm.
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/triton/runtime/cache.py", line 598, in put
          f.write(data)
      OSError: [Errno 28] No space left on device
    - |
      OSError: [Errno 122] Disk quota exceeded: '/home/ops/.cache/vllm'
  misses:
    - |
      OSError: [Errno 30] Read-only file system: '/models'
