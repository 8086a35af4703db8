schema_version: 1
id: capture-invalidated
title: A CUDA graph capture was broken by an earlier error
category: gpu-runtime
role: symptom
outcome: crash
refines: capture-unsupported-operation
requires:
  - event:
      message: 'operation failed due to a previous error during capture'
mechanism: >-
  This error only comes from ending a capture that had already failed, most often because code inside it
  waited on the GPU or read a value back.
restart: fails
next_steps:
  - Add the first traceback, above this one; it names the call that broke the capture.
examples:
  matches:
    - |
      RuntimeError: CUDA error: operation failed due to a previous error during capture
  misses:
    - |
      RuntimeError: CUDA error: operation not permitted when stream is capturing
