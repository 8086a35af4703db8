schema_version: 1
id: arithmetic-fault
title: Arithmetic fault in native code
category: native-crash
outcome: crash
requires:
  - event:
      kind: signal
      type: 'SIGFPE'
mechanism: >-
  Despite its name, SIGFPE is nearly always an integer division by zero. An empty batch, or a size that was
  rounded down to 0, may have reached native code.
restart: recurs
next_steps:
  - >-
    Get a core file: run `ulimit -c unlimited` before the launch, then `crashlens analyze CORE LOG` to name
    the function that divided.
examples:
  matches:
    - |
      Fatal Python error: Floating point exception

      Current thread 0x00007f20c1a5e740 (most recent call first):
        File "/srv/app/moe.py", line 30 in plan_tiles
  misses:
    - |
      Fatal Python error: Segmentation fault
