schema_version: 1
id: gloo-timeout
title: A CPU collective timed out
category: hang
role: detection
outcome: hang
requires:
  - event:
      message:
        - 'Timed out waiting \d+ms for (?:recv|send) operation to complete'
        - 'failed to pass monitoredBarrier in \d+ ms'
mechanism: >-
  A peer is alive but never made the matching call: it is stuck, slow or on another code path. The rank that
  reports the time-out was only waiting.
restart: helps
examples:
  matches:
    - |
      RuntimeError: [../third_party/gloo/gloo/transport/tcp/unbound_buffer.cc:81] Timed out waiting 1800000ms for recv operation to complete
  misses:
    - |
      RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.4]:7211
