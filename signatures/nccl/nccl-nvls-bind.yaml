schema_version: 1
id: nccl-nvls-bind
title: NVLink SHARP multicast cannot be set up
category: communication
refines: nccl-call-failed
requires:
  - event:
      message:
        - 'Failed to bind NVLink SHARP \(NVLS\) Multicast memory'
        - 'transport/nvls\.cc.{0,80}Cuda failure (?:401|1|800|802) '
        - 'Last error:\s{0,4}Cuda failure 401 '
mechanism: >-
  Fabric Manager or the NVSwitch cannot set up multicast. It can start overnight on an unchanged setup.
restart: fails
workarounds:
  - action: Set NCCL_NVLS_ENABLE=0.
    set: {env.NCCL_NVLS_ENABLE: 0}
    status: confirmed
    cost: Large all-reduces get slower.
    source: https://github.com/NVIDIA/nccl/issues/1788
  - action: Make sure that nvidia-fabricmanager runs on the host.
    status: confirmed
    source: https://github.com/pytorch/ci-infra/pull/541
sources:
  - https://github.com/pytorch/ao/pull/3841
examples:
  matches:
    - |
      node7:812:901 [3] transport/nvls.cc:254 NCCL WARN Cuda failure 401 'the operation cannot be performed in the present state'
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py", line 212, in all_reduce
      torch.distributed.DistBackendError: NCCL error in: NCCLUtils.cpp:77, unhandled cuda error (run with NCCL_DEBUG=INFO for details), NCCL version 2.27.3
      ncclUnhandledCudaError: Call to CUDA function failed.
      Last error:
      Cuda failure 401 'the operation cannot be performed in the present state'
  misses:
    - |
      RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
