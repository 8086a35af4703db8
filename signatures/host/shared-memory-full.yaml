schema_version: 1
id: shared-memory-full
title: /dev/shm is full
category: host-resource
refines: disk-full
leftover: true
requires:
  - event:
      message:
        - 'No space left on device.{0,20}(?:/dev/shm|/psm_)'
        - 'unable to (?:write to|resize|open shared memory object|allocate shared memory).{0,120}No space left on device'
        - 'caused by insufficient shared memory'
mechanism: >-
  Processes pass tensors and messages through /dev/shm, of which Docker gives a container 64 MB by default.
  Segments of a crashed run can also fill it.
restart: fails
workarounds:
  - action: >-
      Mount a larger /dev/shm: `docker run --ipc=host` or `--shm-size 16g`; in Kubernetes, an emptyDir with
      `medium: Memory`.
    status: untested
examples:
  matches:
    - |
      RuntimeError: unable to write to file </torch_812_3391_0>: No space left on device (28)
  misses:
    - |
      OSError: [Errno 28] No space left on device: '/tmp/torchinductor_root'
