schema_version: 1
id: nccl-cumem-host-217
title: NCCL's shared-memory path hits a driver defect
category: communication
refines: nccl-call-failed
requires:
  - event:
      message:
        - 'transport/shm\.cc.{0,80}Cuda failure 217 '
        - 'Last error:\s{0,4}Cuda failure 217 '
mechanism: >-
  On some PCIe hosts without NVLink, the driver refuses the host allocations that NCCL uses for its
  shared-memory transport.
restart: fails
versions:
  - package: nccl
    affected: '>=2.24'
    source: https://github.com/ray-project/ray/pull/64109
workarounds:
  - action: Set NCCL_CUMEM_HOST_ENABLE=0.
    set: {env.NCCL_CUMEM_HOST_ENABLE: 0}
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - action: Upgrade the NVIDIA driver.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
sources:
  - https://github.com/NVIDIA/nccl/issues/1838
examples:
  matches:
    - |
      node7:812:901 [1] transport/shm.cc:590 NCCL WARN Cuda failure 217 'peer access is not supported between these two devices'
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py", line 212, in all_reduce
      torch.distributed.DistBackendError: NCCL error in: NCCLUtils.cpp:77, unhandled cuda error (run with NCCL_DEBUG=INFO for details), NCCL version 2.27.3
      ncclUnhandledCudaError: Call to CUDA function failed.
      Last error:
      Cuda failure 217 'peer access is not supported between these two devices'
  misses:
    - |
      RuntimeError: CUDA error: peer access is not supported between these two devices
