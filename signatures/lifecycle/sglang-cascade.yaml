# What SGLang, and KTransformers inside it, print because something else already failed.
schema_version: 1
signatures:
  - id: sglang-child-failed
    title: The server reports that a child process failed
    component: sglang
    role: symptom
    outcome: crash
    requires:
      - event:
          message:
            - 'Received sigquit from a child proces'
            - 'SIGQUIT received\.'
            - '(Scheduler|DetokenizerManager|TokenizerManager|DataParallelController|TpModelWorkerClient) hit an exception'
            - 'Rank \d+ scheduler (is dead|died)'
            - 'Scheduler or DataParallelController \d+ terminated'
            - 'Child process unexpectedly failed'
            - 'Initialization failed\. (warmup error|\w+_init_state|Please see the error)'
            - '(router|detoken|controller)_init_state'
            - 'router init state'
            - 'Exception in (ModelRpcClient|ModelTpServer|ControllerSingle|ControllerMulti|run_tp_server)'
    examples:
      matches: ["[2026-03-02 10:00:00] Received sigquit from a child process. It usually means the child failed."]

  - id: sglang-capture-failed
    title: The server repeats an error from graph capture
    component: sglang
    role: symptom
    outcome: crash
    wraps: true
    requires:
      - event: {message: ['Capture (cuda|npu) graph failed', 'Piecewise CUDA Graph failed with error']}
    examples:
      matches: ["Exception: Capture cuda graph failed: shape mismatch"]

  - id: sglang-cleanup
    title: The server cleans up
    component: sglang
    role: symptom
    requires:
      - event:
          message:
            - 'kill_process_tree called'
            - 'Pyspy failed|All pyspy dump attempts failed|py-spy: (command )?not found'
            - 'No live scheduler processes found'
            - 'Dumping requests before crash'
            - 'Received output for rid=.{0,80} but the state was deleted'
            - 'Scheduler debug info|self\.cur_batch\.batch_size\(\)='
    examples:
      matches: ["[2026-03-02 10:00:00 TP1] Pyspy failed to dump PID 171. Error: /bin/sh: 1: py-spy: not found"]

  - id: sglang-transfer-peer-failed
    title: A KV transfer failed on the other side
    component: sglang
    role: symptom
    outcome: error
    requires:
      - event:
          message:
            - 'Failed to get kvcache from prefill instance'
            - 'Failed due to an unknown reason from another rank'
    next_steps: ["Add the prefill worker's log; look there for the same `bootstrap_room`."]
    workarounds:
      - action: If it comes with Mooncake under sustained load, use --disaggregation-transfer-backend nixl.
        engines: [sglang]
        set: {disaggregation_transfer_backend: nixl}
        status: confirmed
        cost: It cannot help if the prefill worker died of something else.
        source: https://github.com/sgl-project/sglang/issues/23272
    examples:
      matches: ["[2026-03-02 10:00:00 TP0] Decode transfer failed for request rank=0 with exception KVTransferError(bootstrap_room=7): Failed to get kvcache from prefill instance, it might be dead"]

  - id: sglang-transfer-failed
    title: A KV transfer failed
    component: sglang
    role: symptom
    category: communication
    outcome: error
    requires:
      - event:
          message:
            - '(Prefill|Decode) (transfer|bootstrap|handshake) failed for request'
            - '^Session \S+ failed\.'
            - 'Mooncake memory registration failed'
            - 'Memory region not registered by any'
    unless:
      - event: {message: ['Failed to get kvcache from prefill instance', 'unknown reason from another rank']}
    workarounds:
      - action: If it comes with Mooncake under sustained load, use --disaggregation-transfer-backend nixl.
        engines: [sglang]
        set: {disaggregation_transfer_backend: nixl}
        status: confirmed
        cost: It cannot help if the other worker died of something else.
        source: https://github.com/sgl-project/sglang/issues/23272
    examples:
      matches: ["[2026-03-02 10:00:00] Session 192.0.2.7:15659 failed."]
