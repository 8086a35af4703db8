schema_version: 1
id: gloo-loopback
title: Gloo cannot connect the ranks
category: communication
requires:
  - event:
      message: 'Gloo connectFullMesh failed'
supports:
  - event:
      message:
        - 'Unable to resolve hostname to a \(local\) address'
        - 'remote=\[127\.0\.[01]\.1\]'
      any_process: true
    says: a rank advertises the loopback address
mechanism: >-
  A rank advertises an address that the other nodes cannot reach: the loopback address, when its host name
  does not resolve, or the wrong one of several interfaces.
restart: fails
workarounds:
  - action: Set GLOO_SOCKET_IFNAME to the interface that joins the nodes, on every node.
    status: confirmed
    cost: With Ray, set it for every worker, not only in the launch command.
    source: https://github.com/sgl-project/sglang/issues/3226
  - action: Set NCCL_SOCKET_IFNAME to the same interface.
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - action: Set VLLM_HOST_IP to each node's own address on it.
    engines: [vllm]
    status: confirmed
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
sources:
  - https://github.com/gpustack/gpustack/issues/2125
examples:
  matches:
    - |
      RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error
  misses:
    - |
      RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.4]:7211
