schema_version: 1
id: thread-limit
title: No more threads or processes can be started
category: host-resource
requires:
  - event:
      message:
        - 'can''t start new thread'
        - '(?:pthread_create failed|Thread creation failed).{0,80}(?:Resource temporarily unavailable|Operation not permitted)'
        - 'The global thread pool has not been initialized.{0,200}WouldBlock'
        - 'fork: (?:retry: )?Resource temporarily unavailable'
mechanism: >-
  The process reached its user's or its container's limit on tasks. Each rank's numeric and tokenizer
  libraries start a thread for every core of the host, so large hosts reach it first.
restart: fails
workarounds:
  - action: 'Raise the limit: `ulimit -u`, `docker run --pids-limit -1`, or the kubelet''s podPidsLimit.'
    status: untested
  - action: 'Start fewer threads: set OMP_NUM_THREADS, OPENBLAS_NUM_THREADS and RAYON_NUM_THREADS to 8.'
    set: {env.OMP_NUM_THREADS: 8, env.OPENBLAS_NUM_THREADS: 8, env.RAYON_NUM_THREADS: 8}
    status: untested
    cost: Slower work on the CPU.
examples:
  matches:
    - |
      RuntimeError: can't start new thread
  misses:
    - |
      RuntimeError: can't create new thread at interpreter shutdown
