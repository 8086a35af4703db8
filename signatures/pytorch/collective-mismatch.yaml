schema_version: 1
id: collective-mismatch
title: The ranks made different collective calls
category: code-defect
requires:
  - event:
      message:
        - 'Detected mismatch between collectives on ranks'
        - 'op\.preamble\.length <= op\.nbytes'
mechanism: >-
  Every rank must make the same collectives in the same order with matching sizes. One took another code
  path, or runs with other settings or another version.
restart: recurs
next_steps:
  - >-
    Check that all ranks have the same version and options. TORCH_DISTRIBUTED_DEBUG=DETAIL names the first
    call that differs.
examples:
  matches:
    - |
      RuntimeError: Detected mismatch between collectives on ranks. Rank 1 is running collective: CollectiveFingerPrint(SequenceNumber=9, OpType=BROADCAST), but Rank 0 is running collective: CollectiveFingerPrint(SequenceNumber=9, OpType=ALLREDUCE).
  misses:
    - |
      RuntimeError: The size of tensor a (8) must match the size of tensor b (4) at non-singleton dimension 0
