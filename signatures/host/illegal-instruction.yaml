schema_version: 1
id: illegal-instruction
title: Illegal CPU instruction
category: native-crash
outcome: crash
requires:
  - event:
      kind: signal
      type: 'SIGILL'
mechanism: >-
  Most often a library was built for CPU features (AVX-512, AMX) that this host or virtual machine lacks. A
  compiler's trap instruction gives the same signal.
restart: fails
workarounds:
  - action: Rebuild the native library on this host, or install a build for an older instruction set.
    status: untested
next_steps:
  - >-
    Compare the flags in `lscpu` with those that the library was built for. A core file names the library:
    `ulimit -c unlimited`, then `crashlens analyze CORE LOG`.
examples:
  matches:
    - |
      Fatal Python error: Illegal instruction

      Current thread 0x00007f20c1a5e740 (most recent call first):
        File "/srv/app/layers.py", line 12 in forward
  misses:
    - |
      RuntimeError: CUDA error: an illegal instruction was encountered
