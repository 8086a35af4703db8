schema_version: 1
id: kernel-oom-kill
title: The kernel's OOM killer ended a process
category: host-resource
outcome: crash
requires:
  - event: {kind: host, type: '^oom-kill$'}
supports:
  - event: {kind: host, message: 'Memory cgroup out of memory'}
    says: The limit was the container's or the job's, not the host's
mechanism: >-
  Host memory ran out, not the GPU's, and the kernel sent SIGKILL, which a process cannot log. Loading
  weights, CPU experts and host-side caches each take memory for every rank.
restart: recurs
workarounds:
  - action: Raise the container's or the job's memory limit, or move to a host with more RAM.
    status: untested
sources:
  - https://github.com/kvcache-ai/ktransformers/issues/637
examples:
  matches:
    - "[ 4021.118230] Out of memory: Killed process 4711 (sglang::schedul) total-vm:918273644kB, anon-rss:251003120kB, file-rss:0kB, shmem-rss:4kB, UID:0 pgtables:501200kB oom_score_adj:0"
    - "[Mon Mar  2 10:00:00 2026] Memory cgroup out of memory: Killed process 4711 (python3) total-vm:9182736kB, anon-rss:8388000kB, file-rss:0kB"
  misses:
    - "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
