schema_version: 1
id: segmentation-fault
title: Segmentation fault in native code
category: native-crash
outcome: crash
requires:
  - event:
      kind: signal
      type: 'SIGSEGV'
mechanism: >-
  Native code in the host process touched memory that it does not own. A Python stack shows at most the call
  that entered it.
restart: recurs
next_steps:
  - >-
    Get a core file: run `ulimit -c unlimited` before the launch, then `crashlens analyze CORE LOG` to name
    the function that faulted.
examples:
  matches:
    - |
      Fatal Python error: Segmentation fault

      Current thread 0x00007f20c1a5e740 (most recent call first):
        File "/srv/app/tokenizer.py", line 41 in encode
  misses:
    - |
      Fatal Python error: Aborted
