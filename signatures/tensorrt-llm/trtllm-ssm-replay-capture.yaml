schema_version: 1
id: trtllm-ssm-replay-capture
title: The Mamba state replay kernel faults in graph capture
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message: 'Triton Error \[CUDA\]: an illegal memory access'
      frame:
        - 'auto_deploy/'
        - 'in capture_graph\b'
        - '(?i)mamba|ssm'
mechanism: >-
  With AutoDeploy, MTP and `ssm_replay: true`, the state replay kernel faults in the capture warm-up on
  Blackwell with bf16 or nvfp4; fp8 is unaffected. The reason is open.
restart: fails
workarounds:
  - action: 'Set ssm_replay: false in the AutoDeploy configuration.'
    engines: [tensorrt-llm]
    status: confirmed
    source: https://github.com/NVIDIA/TensorRT-LLM/issues/15565
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/auto_deploy/compile/backends/torch_cudagraph.py", line 704, in capture_graph
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/modules/mamba/replay_selective_state_update.py", line 284, in replay_selective_state_update
      RuntimeError: Triton Error [CUDA]: an illegal memory access was encountered
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/auto_deploy/compile/backends/torch_cudagraph.py", line 704, in capture_graph
        File "/opt/venv/lib/python3.12/site-packages/tensorrt_llm/_torch/auto_deploy/custom_ops/triton_attention.py", line 428, in forward
      RuntimeError: Triton Error [CUDA]: an illegal memory access was encountered
