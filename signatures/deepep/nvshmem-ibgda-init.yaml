schema_version: 1
id: nvshmem-ibgda-init
title: NVSHMEM cannot start GPU-driven RDMA
category: communication
requires:
  - event:
      message:
        - 'init failed for transport: IBGDA'
        - 'Unable to initialize any transports'
        - 'nvshmem detect topo failed'
        - 'cannot allocate mlx5dv_devx_uar'
mechanism: >-
  DeepEP's low-latency mode needs IBGDA, even on one node. That takes an mlx5 NIC and direct access to it,
  which an unprivileged container lacks.
restart: fails
workarounds:
  - action: If the log says mlx5dv_devx_uar, run the container with --privileged.
    status: confirmed
    cost: The container gets full access to the host.
    source: https://github.com/sgl-project/sglang/issues/12533
  - action: On one node, use --deepep-mode normal.
    engines: [sglang]
    set: {deepep_mode: normal}
    status: untested
    cost: Normal mode cannot be used with CUDA graphs.
next_steps:
  - Run NVSHMEM's own performance tests to prove that the fabric works without the engine.
sources:
  - https://github.com/deepseek-ai/DeepEP/issues/55
  - https://github.com/deepseek-ai/DeepEP/issues/202
examples:
  matches:
    - |
      /opt/nvshmem/src/host/transport/transport.cpp:287: init failed for transport: IBGDA
      /opt/nvshmem/src/host/init/init.cu:992: non-zero status: 7 nvshmem detect topo failed
      [2025-11-02 10:00:01] Rank 0 scheduler is dead. Please check if there are relevant logs.
  misses:
    - |
      [2025-11-02 10:00:01] Rank 0 scheduler is dead. Please check if there are relevant logs.
