schema_version: 1
id: vllm-swap-space-exhausted
title: Pre-empted requests did not fit the CPU swap space
category: gpu-oom
requires:
  - event:
      message: 'Aborted due to the lack of CPU swap space'
mechanism: >-
  When the KV cache is full, the V0 engine swaps requests with several sequences (n > 1, beam search) to
  host memory, and aborts once that is full too.
restart: recurs
workarounds:
  - action: Raise --swap-space (GiB a GPU), or lower --max-num-seqs.
    engines: [vllm]
    status: untested
    cost: More host memory, or fewer requests at once.
examples:
  matches:
    - |
      RuntimeError: Aborted due to the lack of CPU swap space. Please increase the swap space to avoid this error.
  misses:
    - |
      ValueError: Too large swap space. 32.00 GiB out of the 30.00 GiB total CPU memory is allocated for the swap space.
