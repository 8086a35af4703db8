schema_version: 1
id: sglang-spec-long-context-xid13
title: A GPU kernel fails under DSPARK speculation
category: gpu-fault
role: detection
refines: cuda-launch-failure
requires:
  - event:
      message: 'unspecified launch failure'
  - fact: {name: speculative_algorithm, matches: '(?i)dspark'}
    says: speculative decoding with {value}
supports:
  - event:
      frame: 'copy_done\.synchronize'
    says: it was noticed at copy_done.synchronize()
  - event:
      message: 'CTA Not Present'
      any_process: true
    says: Xid 13 reports CTA Not Present
mechanism: >-
  In a BF16 matmul kernel, one block of a pair can exit while the other still writes to it. It was seen with
  Kimi-K3 on B300, where one request near 218k tokens set it off.
restart: recurs
versions:
  - package: sglang
    fixed: 0.5.18
    source: https://github.com/sgl-project/sglang/pull/32954
workarounds:
  - action: Upgrade to SGLang 0.5.18 or later.
    engines: [sglang]
    status: confirmed
    source: https://github.com/sgl-project/sglang/pull/32954
  - action: Drop the --speculative-* flags.
    engines: [sglang]
    unset: [speculative_*]
    status: untested
    cost: No speculative decoding.
  - action: Lower --context-length below that of the request that failed.
    engines: [sglang]
    status: untested
    cost: Longer requests are refused.
sources:
  - https://github.com/sgl-project/sglang/issues/32855
examples:
  matches:
    - |
      python3 -m sglang.launch_server --model-path moonshotai/Kimi-K3 --tp 8 --speculative-algorithm DSPARK
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/managers/scheduler.py", line 206, in process_batch_result
          result.copy_done.synchronize()
      torch.AcceleratorError: CUDA error: unspecified launch failure
  misses:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/managers/scheduler.py", line 206, in process_batch_result
          result.copy_done.synchronize()
      torch.AcceleratorError: CUDA error: unspecified launch failure
