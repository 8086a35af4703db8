schema_version: 1
id: bus-error
title: Bus error on mapped memory
category: native-crash
outcome: crash
requires:
  - event:
      kind: signal
      type: 'SIGBUS'
mechanism: >-
  A mapped page had nothing behind it. Either /dev/shm was full when the page was first written, or a mapped
  file, such as a weight shard, was cut short or replaced while in use.
restart: recurs
workarounds:
  - action: 'In a container, enlarge /dev/shm: `docker run --ipc=host` or `--shm-size 16g`.'
    status: untested
    cost: It helps only if `df -h /dev/shm` shows it small or full.
  - action: Copy the weights to a local disk and do not change them while the server runs.
    status: untested
next_steps:
  - Check `df -h /dev/shm`, and compare the sizes of the weight files with their source.
examples:
  matches:
    - |
      Fatal Python error: Bus error

      Current thread 0x00007f20c1a5e740 (most recent call first):
        File "/srv/app/ring.py", line 30 in write
  misses:
    - |
      Fatal Python error: Segmentation fault
