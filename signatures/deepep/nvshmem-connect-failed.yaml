schema_version: 1
id: nvshmem-connect-failed
title: NVSHMEM cannot connect to its peers
category: communication
requires:
  - event:
      message:
        - 'non-zero status: \d+ ibv_modify_qp failed'
        - 'ep_connect failed'
        - 'Unable to create ah\.'
        - 'create DCT share err'
        - 'connect EPS failed'
        - 'nvshmem setup connections failed'
mechanism: >-
  The RDMA transport loads but cannot address the other ranks. It was seen on RoCE fabrics, and on B300 with
  ConnectX-8 and NVSHMEM 3.4.5.
restart: fails
workarounds:
  - action: For "Unable to create ah", install a complete, newer NVSHMEM in place of the minimal wheel.
    status: confirmed
    source: https://github.com/sgl-project/sglang/issues/29942
  - action: For "Unable to create ah", rebuild NVSHMEM with NVSHMEM_USE_NCCL=1.
    status: confirmed
    source: https://github.com/NVIDIA/nvshmem/issues/33
next_steps:
  - Run NVSHMEM's own performance tests to prove that the fabric works without the engine.
sources:
  - https://github.com/deepseek-ai/DeepEP/issues/38
examples:
  matches:
    - |
      /opt/nvshmem/src/modules/transport/ibgda/ibgda.cpp:2234: NULL value Unable to create ah.
      /opt/nvshmem/src/host/init/init.cu:1045: non-zero status: 7 nvshmem setup connections failed
      [2026-07-02 10:00:01] Rank 0 scheduler is dead. Please check if there are relevant logs.
  misses:
    - |
      RuntimeError: Gloo connectFullMesh failed with Connection refused
