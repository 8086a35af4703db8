# Starts, readiness and stops. They divide a log into runs and tell what a process survived.
schema_version: 1
signatures:
  - id: start-arguments
    title: The server prints its arguments
    role: start
    requires:
      - event:
          message: ['server_args=(ServerArgs\(|\{)', 'args: Namespace\(', 'non-default args: ', '^LLM Args:']
    examples:
      matches: ["[2026-03-02 10:00:00] server_args=ServerArgs(model_path='/models/m', tp_size=2)"]

  - id: start-banner
    title: The server prints its version
    role: start
    requires:
      - event: {message: 'vLLM (API )?server version '}
    examples:
      matches: ["INFO 03-02 10:00:00 [api_server.py:840] vLLM API server version 0.9.2"]

  - id: start-engine
    title: The engine starts
    role: start
    requires:
      - event: {message: ['Initializing (an|a V0|a V1) LLM engine', 'TensorRT[- ]LLM version: ']}
    examples:
      matches: ["INFO 03-02 10:00:00 [core.py:58] Initializing a V1 LLM engine (v0.9.2) with config: model='m'"]

  - id: ready-to-serve
    title: The server is ready
    role: ready
    requires:
      - event: {message: 'The server is fired up and ready to roll'}
    examples:
      matches: ["[2026-03-02 10:01:00] The server is fired up and ready to roll!"]

  - id: ready-http
    title: The HTTP server is up
    role: ready
    requires:
      - event: {message: ['Application startup complete', 'Uvicorn running on http']}
    unless:  # SGLang listens first, and is ready only after its warm-up request.
      - fact: {name: engine, is: sglang}
    examples:
      matches: ["INFO:     Application startup complete."]

  - id: ready-engine
    title: The engine is built
    role: ready
    requires:
      - event: {message: ['init engine \(profile, create kv cache, warmup model\) took', 'Graph capturing finished in ']}
    examples:
      matches: ["INFO 03-02 10:01:00 [core.py:172] init engine (profile, create kv cache, warmup model) took 41.20 seconds"]

  - id: stop-signal
    title: Stopped from outside by a signal
    role: stop
    category: terminated
    restart: helps
    requires:
      - event:
          message:
            - 'SIGTERM received\. signum='
            - 'trigger received signal=SIG(TERM|INT)'
            - 'API server: shutdown triggered'
            - 'Received (Signals\.SIG\w+|\d+) death signal'
            - 'crashlens run: received SIG'
            - '\*\*\* SIGTERM received at time'
            - '(Received|Caught) (signal )?SIG(TERM|INT)\b'
    next_steps:
      - "Find who sent the signal: `kubectl describe pod` or `sacct -j JOB` shows a probe, an eviction or a time limit. Add that output and analyze again."
    examples:
      matches: ["[2026-03-02 11:00:00] SIGTERM received. signum=None frame=None. Draining requests and shutting down..."]

  - id: stop-http
    title: The server was asked to stop
    role: stop
    requires:
      - event: {message: ['^(INFO: +)?Shutting down$', 'Shutting down FastAPI HTTP server', 'Gracefully exiting\.\.\.']}
    examples:
      matches: ["INFO:     Shutting down"]

  - id: recorder-stall
    title: The server stopped making progress
    role: detection
    category: hang
    outcome: hang
    requires:
      - event: {message: 'crashlens run: stalled: the health check'}
    examples:
      matches: ["[2026-03-02 11:00:00] crashlens run: stalled: the health check stopped answering (timed out)"]

  - id: recorder-silence
    title: The server's output stopped
    role: symptom
    category: hang
    outcome: hang
    requires:
      - event: {message: 'crashlens run: stalled: no output'}
    examples:
      matches: ["[2026-03-02 11:00:00] crashlens run: stalled: no output for 30 s"]

  - id: recorder-resumed
    title: The server answered, or recovered from a stall
    role: ready
    requires:
      - event: {message: 'crashlens run: (resumed|ready)'}
    examples:
      matches: ["[2026-03-02 11:00:09] crashlens run: resumed: output came again"]

  - id: ready-other-servers
    title: The server is ready
    role: ready
    requires:
      - event:
          message:
            - '(?i)^.{0,60}\b(server is (now )?ready|ready to (serve|accept)|starting the main loop|all slots are idle|model loaded$)'
            - 'Started (GRPCInferenceService|HTTPService) at'
            - '(^|: )Connected$'
    examples:
      matches: ["I0302 10:01:00.000000 1 http_server.cc:4713] Started HTTPService at 0.0.0.0:8000"]
