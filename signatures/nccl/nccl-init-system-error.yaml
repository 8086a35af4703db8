schema_version: 1
id: nccl-init-system-error
title: A system call failed inside NCCL
category: communication
requires:
  - event:
      kind: [exception, abort]
      message: 'NCCL [Ee]rror.{0,200}unhandled system error'
mechanism: >-
  NCCL hides the call that failed unless its logging is on. In containers the usual reasons are a small or
  missing /dev/shm, and no right to lock memory for GPUDirect RDMA.
restart: fails
workarounds:
  - action: >-
      In a container, mount /dev/shm (`--ipc=host` or `--shm-size 16g`) and grant the IPC_LOCK capability.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
next_steps:
  - 'Rerun with NCCL_DEBUG=INFO: the first `NCCL WARN` line names the call.'
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/distributed/device_communicators/pynccl_wrapper.py", line 516, in ncclCommInitRank
      RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)
  misses:
    - |
      RuntimeError: NCCL error: invalid usage (run with NCCL_DEBUG=WARN for details)
