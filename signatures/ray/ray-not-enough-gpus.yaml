schema_version: 1
id: ray-not-enough-gpus
title: Ray cannot reserve the GPUs that the engine asks for
category: configuration
leftover: true
requires:
  - event:
      kind: [exception, error]
      message:
        - 'Cannot provide a placement group of'
        - 'The number of required [GTN]PUs exceeds the total number of available'
        - 'Ray does not allocate any GPUs on the driver node'
        - 'No available node types can fulfill resource request'
        - 'Current node has no GPU available'
mechanism: >-
  The parallel sizes need more GPUs than the cluster has free, an earlier run still holds its placement
  group, or vLLM and Ray know this node by different addresses.
restart: fails
workarounds:
  - action: Set VLLM_HOST_IP on each node to the address that `ray list nodes` shows for it.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/blob/06824165d5558704f019de02f57459270fe97e56/docs/serving/distributed_troubleshooting.md
  - action: >-
      Make the tensor-parallel size times the pipeline-parallel size no more than the free GPUs in `ray
      status`.
    status: untested
examples:
  matches:
    - |
      ValueError: Ray does not allocate any GPUs on the driver node. Consider adjusting the Ray placement group or running the driver on a GPU node.
  misses:
    - |
      ray.exceptions.RayActorError: The actor died unexpectedly before finishing this task.
