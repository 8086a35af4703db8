schema_version: 1
id: nccl-shm-full
title: /dev/shm is too small for NCCL
category: host-resource
refines: [nccl-call-failed, nccl-init-system-error]
leftover: true
requires:
  - event:
      message:
        - 'Error while creating shared memory segment /dev/shm/nccl-'
        - 'failed to extend /dev/shm/nccl-'
        - 'posix_fallocate failed.{0,40}No space left on device'
supports:
  - event:
      message: 'No space left on device'
mechanism: >-
  NCCL keeps its host buffers in /dev/shm. Docker gives a container 64 MB by default, and a pod that crashes
  can leave segments behind and then crash-loop.
restart: fails
workarounds:
  - action: >-
      Mount a proper /dev/shm: `docker run --ipc=host` or `--shm-size 16g`; in Kubernetes, an emptyDir with
      `medium: Memory`.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - action: With the server stopped, delete the stale /dev/shm/nccl-* files, or recreate the pod.
    status: untested
sources:
  - https://github.com/llm-d/llm-d/issues/352
examples:
  matches:
    - |
      node7:812:901 [1] misc/shmutils.cc:131 NCCL WARN Error while creating shared memory segment /dev/shm/nccl-a81Kq2 (size 9637888), error: No space left on device (28)
      RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      OSError: [Errno 28] No space left on device: '/root/.cache/huggingface'
