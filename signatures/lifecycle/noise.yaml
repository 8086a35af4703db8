# Lines that look fatal and are not.
schema_version: 1
signatures:
  - id: optional-import-failed
    title: An optional import failed
    role: noise
    requires:
      - event:
          message:
            - 'Ignore import error when loading'
            - 'Failed to import Triton kernels'
            - 'Failed to import from vllm\._(C|rocm_C|moe_C)|Failed to import from amdsmi'
            - 'Failed to read commit hash'
            - "No module named 'vllm\\.(_version|commit_id)'"
            - 'Failed to (import|load) .{0,160}([Ff]alling back|will be disabled|not be available|[Ii]gnor)'
            - 'No plugin found \(libnccl|NET/Plugin|TUNER/Plugin|PROFILER/Plugin'
            - 'Failed to load image Python extension'
            - 'Could not load dynamic library .{0,40}(libnvinfer|libcudart)'
    examples:
      matches: ["ERROR 03-02 10:00:00 [config.py:29] Failed to import Triton kernels. Please make sure your triton version is compatible."]

  - id: handled-with-fallback
    title: The program went on another way
    role: noise
    requires:
      - event:
          kind: [error, message]
          message:
            - '(?i)^.{0,300}\b(falling back|fall back to|fallback to|retrying|will retry|using .{0,60} instead\b|skipping\b|ignoring\b)'
    unless:
      - event: {message: 'Unable to resolve hostname to a \(local\) address'}
    examples:
      matches: ["ERROR 03-02 10:00:00 [cache.py:29] Failed to read the tuning cache; falling back to the default config"]

  - id: start-up-chatter
    title: A library complains at start-up
    role: noise
    requires:
      - event:
          message:
            - 'Unable to register cu(FFT|DNN|BLAS) factory'
            - 'computation placer already registered'
            - 'All log messages before absl::InitializeLog'
            - 'The hostname of the client socket cannot be retrieved'
            - 'The (client|server) socket cannot be initialized'
            - 'Using default (MoE|W8A8 Block FP8) (kernel )?config'
            - '^(mbind|set_mempolicy): Operation not permitted'
            - "pip's dependency resolver does not currently take into account"
            - 'Cannot use FA version \d is not supported'
            - 'Error retrieving safetensors'
            - 'Could not cache non-existence of file'
            - 'Failed to (start|connect to) the dashboard|Failed to establish connection to the metrics exporter'
            - 'is over 95% full, available space'
            - "ld\\.so: object .{0,200} cannot be preloaded"
            - '^Could not collect$'
            - "'MessageFactory' object has no attribute 'GetPrototype'"
            - 'cpuinfo: failed to parse|Error in cpuinfo'
            - 'NVML_ERROR_NOT_SUPPORTED|Failed to get device capability'
    examples:
      matches: ["ERROR 03-02 10:00:00 [backend.py:83] Unable to register cuDNN factory: Attempting to register factory for plugin cuDNN when one has already been registered"]

  - id: serving-chatter
    title: The server notes something and goes on
    role: noise
    requires:
      - event:
          message:
            - '^(?!ValueError).{0,40}Detected errors during sampling! NaN in the logits'
            - 'Invalid HTTP request received'
            - 'KV cache pool is full\. Retract requests|Decode out of memory happened'
    examples:
      matches: ["ERROR 03-02 10:00:00 [sampler.py:60] Detected errors during sampling! NaN in the logits."]
      misses: ["ValueError: Detected errors during sampling! NaN in the logits."]

  - id: control-flow
    title: An exception that only steers the program
    role: noise
    requires:
      - event:
          kind: exception
          message: ['^(_?queue\.)?Empty\b', '^(asyncio\.queues\.)?QueueEmpty', '^Stop(Async)?Iteration', '^zmq\.error\.Again', '^anyio\.(WouldBlock|EndOfStream)']
    examples:
      matches: ["zmq.error.Again: Resource temporarily unavailable"]

  - id: wandb-git-root
    title: A run's tracker could not read the checkout
    component: python
    role: noise
    requires:
      - event: {message: 'git root error: '}
    examples:
      matches: ["ERROR:2026-03-02 10:00:00,000:git root error: Cmd('git') failed due to: exit code(128)"]

  - id: logging-error
    title: Python's logging could not format a record, and went on
    component: python
    role: noise
    requires:
      - event: {message: ['^--- Logging error ---', '^Message: [''"]']}
    examples:
      matches:
        - |
          --- Logging error ---
          Traceback (most recent call last):
            File "/usr/lib/python3.11/logging/__init__.py", line 377, in getMessage
              msg = msg % self.args
          TypeError: not all arguments converted during string formatting

  - id: vllm-ulimit-warning
    title: The limit on open files could not be raised
    component: vllm
    role: noise
    requires:
      - event: {message: 'Found ulimit of \d+ and failed to automatically increase'}
    examples:
      matches: ["WARNING 03-02 10:00:00 [utils.py:255] Found ulimit of 20000 and failed to automatically increase with error"]
