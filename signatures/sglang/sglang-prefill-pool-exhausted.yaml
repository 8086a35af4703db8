schema_version: 1
id: sglang-prefill-pool-exhausted
title: The KV token pool refused an allocation
category: gpu-oom
requires:
  - event:
      message:
        - '(?:Prefill|Decode) out of memory\. Try to lower your batch size'
        - 'Out of memory\. Try to lower your batch size'
mechanism: >-
  SGLang's own token pool refused, not CUDA. If the message shows far more tokens evictable than requested,
  it is probably an accounting fault, seen with large page sizes and with sliding-window models under the
  hierarchical cache.
restart: recurs
workarounds:
  - action: Lower --max-running-requests or --chunked-prefill-size.
    engines: [sglang]
    status: untested
    cost: Lower throughput.
  - action: If many tokens were evictable, add --disable-radix-cache and drop --enable-hierarchical-cache.
    engines: [sglang]
    set: {disable_radix_cache: true}
    unset: [enable_hierarchical_cache]
    status: untested
    cost: No prefix reuse.
sources:
  - https://github.com/sgl-project/sglang/issues/27215
  - https://github.com/sgl-project/sglang/issues/7353
examples:
  matches:
    - |
      RuntimeError: Prefill out of memory. Try to lower your batch size.
      Try to allocate 8192 tokens.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.
