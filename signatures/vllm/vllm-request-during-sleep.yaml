schema_version: 1
id: vllm-request-during-sleep
title: A request ran while the engine was asleep
category: gpu-fault
role: detection
refines: cuda-illegal-address
requires:
  - event:
      message: 'illegal memory access was encountered'
  - event:
      message: 'It took [\d.]+ seconds to fall asleep'
      any_process: true
      earlier: true
    says: the engine had gone to sleep
unless:
  - event:
      message: 'It took [\d.]+ seconds to wake up'
      any_process: true
mechanism: >-
  Sleep mode unmaps the weights and the KV cache, but the scheduler went on running requests that were in
  flight or arrived later.
restart: helps
workarounds:
  - action: Let running requests finish before POST /sleep, and send none until POST /wake_up has returned.
    status: untested
next_steps:
  - Check the access log for a request that began before the sleep or arrived during it.
sources:
  - https://github.com/vllm-project/vllm/issues/28714
examples:
  matches:
    - |
      INFO 11-20 15:11:23 [abstract.py:306] It took 2.801200 seconds to fall asleep.
      ERROR 11-20 15:11:24 [core.py:844] torch.AcceleratorError: CUDA error: an illegal memory access was encountered
  misses:
    - |
      INFO 11-20 15:11:23 [abstract.py:306] It took 2.801200 seconds to fall asleep.
      INFO 11-20 15:12:23 [abstract.py:324] It took 0.901200 seconds to wake up tags {'weights', 'kv_cache'}.
      ERROR 11-20 15:19:24 [core.py:844] torch.AcceleratorError: CUDA error: an illegal memory access was encountered
