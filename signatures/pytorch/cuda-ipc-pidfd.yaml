schema_version: 1
id: cuda-ipc-pidfd
title: Sharing GPU memory between processes is not permitted
category: environment
requires:
  - event:
      message: 'pidfd_getfd: Operation not permitted'
supports:
  - fact: {name: env.PYTORCH_CUDA_ALLOC_CONF, matches: 'expandable_segments:True'}
    says: expandable segments are on
mechanism: >-
  Memory from expandable segments is shared by passing a file descriptor with pidfd_getfd, a system call
  that this process may not make.
restart: fails
workarounds:
  - action: Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:False.
    set: {env.PYTORCH_CUDA_ALLOC_CONF: 'expandable_segments:False'}
    status: confirmed
    cost: More fragmentation of GPU memory.
    source: https://github.com/pytorch/pytorch/issues/165685
sources:
  - https://github.com/alibaba/ROLL/issues/417
  - https://github.com/kvcache-ai/ktransformers/issues/1359
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/multiprocessing/reductions.py", line 268, in rebuild_cuda_tensor
      RuntimeError: pidfd_getfd: Operation not permitted
  misses:
    - |
      PermissionError: [Errno 1] Operation not permitted
