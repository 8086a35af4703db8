schema_version: 1
id: heap-corruption
title: The C allocator found its heap corrupted
category: native-crash
outcome: crash
requires:
  - event:
      message:
        - 'double free or corruption'
        - 'free\(\): (?:invalid (?:pointer|size|next size)|double free detected)'
        - 'malloc\(\): (?:corrupted|invalid|unaligned|unsorted)'
        - 'corrupted (?:size vs\. prev_size|double-linked list)'
        - 'munmap_chunk\(\): invalid pointer'
mechanism: >-
  Native code wrote out of bounds or freed memory twice, some time before the allocator noticed. At import
  or exit, it is often two libraries that each bring a copy of one runtime.
restart: recurs
next_steps:
  - >-
    Get a core file: run `ulimit -c unlimited` before the launch, then `crashlens analyze CORE LOG`. It
    shows who noticed, which may not be who wrote.
examples:
  matches:
    - |
      free(): double free detected in tcache 2
      Aborted (core dumped)
  misses:
    - |
      Aborted (core dumped)
