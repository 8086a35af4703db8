schema_version: 1
id: hccl-connect-timeout
title: HCCL timed out connecting to another rank
category: communication
role: detection
requires:
  - event:
      message:
        - 'EI0006.{0,120}Getting socket times out'
        - 'Communication_Error_Get_Socket\(EI0006\)'
mechanism: >-
  A peer did not reach the same collective within HCCL_CONNECT_TIMEOUT. It is slow, stuck or dead; the ranks
  that report this were waiting.
restart: helps
workarounds:
  - action: If a rank is only slow to start, set HCCL_CONNECT_TIMEOUT=900 on every rank.
    set: {env.HCCL_CONNECT_TIMEOUT: 900}
    status: reported
    source: https://github.com/vllm-project/afd-plugin/issues/229
next_steps:
  - Look for a rank that reports another error, or none.
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/486
examples:
  matches:
    - |
      RuntimeError: HcclAllreduce, error code is 6
      EI0006: [PID: 4120] 2026-01-08-10:07:20.444.436 Getting socket times out. Reason: Remote Rank did not send the data in time.
  misses:
    - |
      RuntimeError: HCCL function error: hcclCommInitRootInfoConfig, error code is 1
