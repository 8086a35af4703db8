schema_version: 1
id: sglang-watchdog
title: A forward pass outlasted the watchdog
category: hang
role: detection
outcome: hang
requires:
  - event:
      message: '[Ww]atchdog timeout \(self\.watchdog_timeout=[\d.]+(?![\d.]|, self\.soft=True)'
mechanism: >-
  The scheduler had a batch and made no step for --watchdog-timeout, so the stall began at least that long
  before this line. Ranks that wait for a stuck one time out too.
restart: helps
workarounds:
  - action: >-
      If the step was only slow (first-time compilation, CPU experts), raise --watchdog-timeout to {value}.
    engines: [sglang]
    set: {watchdog_timeout: {fact: watchdog_timeout, times: 4}}
    status: untested
    cost: It does not cure a deadlock, which is then noticed later.
next_steps:
  - >-
    Install py-spy in the server's environment and allow ptrace, so that the watchdog leaves every rank's
    stack at the next stall.
sources:
  - https://github.com/sgl-project/sglang/issues/7783
examples:
  matches:
    - |
      [2026-03-02 11:20:41 TP3] Watchdog timeout (self.watchdog_timeout=300)
    - |
      [2026-03-02 11:20:41 TP3] Scheduler watchdog timeout (self.watchdog_timeout=300, self.soft=False)
  misses:
    - |
      [2026-03-02 11:20:41 TP3] Scheduler watchdog timeout (self.watchdog_timeout=300, self.soft=True)
