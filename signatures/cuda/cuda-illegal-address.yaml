schema_version: 1
id: cuda-illegal-address
title: Illegal GPU memory access
category: gpu-fault
role: detection
requires:
  - event:
      kind: [exception, abort, error, message, gpu-fault]
      message:
        - 'illegal memory access was encountered'
        - '(?:CUDA|HIP|Cuda|cuda) (?:error|failure)\b.{0,120}an illegal memory access'
        - 'CUDA_ERROR_ILLEGAL_ADDRESS'
        - 'Warp (?:Illegal|Out-of-range) Address|Lane Illegal Address|Warp MMU Fault'
        - 'CUDBG_EXCEPTION_\w*(?:ILLEGAL_ADDRESS|OUT_OF_RANGE_ADDRESS)'
        - 'Invalid __(?:global|shared|local)__ (?:read|write|atomic)'
mechanism: >-
  A kernel touched an address that is not mapped. Kernels run asynchronously and the error sticks, so the
  traceback usually shows a later, innocent call.
restart: recurs
workarounds:
  - action: Add --enforce-eager to run without CUDA graphs.
    engines: [vllm]
    set: {enforce_eager: true}
    status: reported
    cost: >-
      Slower decoding. It helps only if the fault depends on graphs; otherwise it makes the traceback more
      exact.
    source: https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - action: Add --disable-cuda-graph.
    engines: [sglang]
    set: {disable_cuda_graph: true}
    status: untested
    cost: Slower decoding. It helps only if the fault depends on graphs.
  - action: 'Lower --mem-fraction-static: in SGLang this error can be memory exhaustion in disguise.'
    engines: [sglang]
    status: reported
    cost: A smaller KV cache.
    source: https://docs.sglang.io/references/faq.html
next_steps:
  - >-
    Rerun without CUDA graphs and with CUDA_LAUNCH_BLOCKING=1, so that the traceback stops at the call that
    faults. A race may vanish that way.
sources:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting.html
  - https://github.com/vllm-project/vllm-project.github.io/pull/66
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/v1/worker/gpu_model_runner.py", line 659, in execute_model
          token_ids = sampled.tolist()
      RuntimeError: CUDA error: an illegal memory access was encountered
    - |
      RuntimeError: Triton Error [CUDA]: an illegal memory access was encountered
  misses:
    - |
      RuntimeError: CUDA error: invalid argument
