# What TensorRT-LLM and its MPI launcher print because something else already failed.
schema_version: 1
signatures:
  - id: trtllm-executor-dead
    title: The proxy reports that the executor died
    component: tensorrt-llm
    role: symptom
    outcome: crash
    requires:
      - event:
          message:
            - 'Executor worker (returned error|died during initialization)'
            - 'MPI_ABORT was invoked on rank'
            - 'Primary job +terminated normally'
            - 'mpirun detected that one or more processes exited'
            - 'Per user-direction, the job has been aborted'
    examples:
      matches: ["RuntimeError: Executor worker returned error"]

  - id: trtllm-error-quoted
    title: The executor repeats an error
    component: tensorrt-llm
    role: symptom
    category: code-defect
    outcome: crash
    wraps: true
    requires:
      - event:
          message:
            - 'Encountered an error in (forward\w* function|sampling|decode|setupDecoderStep)'
            - 'Fatal error detected, initiating shutdown'
            - 'Error in event loop: '
            - 'Failed to initialize executor on rank'
    examples:
      matches: ["[03/02/2026-10:00:00] [TRT-LLM] [E] Encountered an error in forward function: shape mismatch"]
