schema_version: 1
id: sglang-detokenizer-health
title: Nothing came out of the pipeline for the health check
category: hang
role: symptom
outcome: hang
requires:
  - event:
      message: 'Health check failed\. Server couldn''t get a response from detokenizer'
mechanism: >-
  The message names the detokenizer, but it is probably idle while the scheduler is stuck. The last
  heartbeat's time dates the stall. It was seen under high load, across nodes and with PD; no fix was seen.
restart: helps
next_steps:
  - 'Take the schedulers'' stacks while it is stuck: `crashlens collect`.'
sources:
  - https://github.com/sgl-project/sglang/issues/10856
  - https://github.com/sgl-project/sglang/issues/22511
examples:
  matches:
    - |
      [2026-04-20 10:00:21] Health check failed. Server couldn't get a response from detokenizer for last 20 seconds. tic start time: 10:00:01. last_heartbeat time: 09:58:40
  misses:
    - |
      [2026-04-20 10:00:21] INFO:     127.0.0.1:40122 - "GET /health HTTP/1.1" 503 Service Unavailable
