schema_version: 1
id: host-allocation-failed
title: The host refused to allocate memory
category: host-resource
requires:
  - event:
      kind: [exception, abort]
      message:
        - '\[Errno 12\] Cannot allocate memory'
        - 'DefaultCPUAllocator: (?:can''t allocate|not enough) memory'
        - 'unable to mmap \d+ bytes.{0,300}Cannot allocate memory'
        - 'std::bad_alloc'
mechanism: >-
  Host memory, not the GPU's, ran out, or a limit stood in the way: the container's, `ulimit -v`, strict
  overcommit, or the number of mappings a process may have.
restart: recurs
next_steps:
  - >-
    Compare `free -g` and the container's limit with the size in the message, and check `ulimit -v`,
    vm.overcommit_memory and vm.max_map_count.
examples:
  matches:
    - |
      OSError: [Errno 12] Cannot allocate memory
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
