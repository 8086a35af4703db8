# How servers without a cascade of their own in this catalog say that they give up.
schema_version: 1
signatures:
  - id: server-gives-up
    title: The server gives up because a part of it failed
    role: symptom
    outcome: crash
    requires:
      - event:
          message:
            - '(?i)\b(exiting|aborting|terminating|shutting down) (due to|because of|after) (?!uncaught).{0,60}(error|failure|exception)'
            - '(?i)Application startup failed|Webserver Crashed'
            - 'Shard \d+ (crashed|failed to start)|ShardCannotStart|ShardFailed|WebserverFailed|Shard complete standard error output'
            - 'error: creating server: Internal - failed to load all models'
            - "Stub process '.{0,80}' is not healthy"
            - '(runner|worker|backend) (process )?has (unexpectedly stopped|terminated)'
            - 'Error: Engine ?Dead|LauncherError'
    examples:
      matches: ["main: exiting due to model loading error", "2026-03-02T10:00:00.000000Z ERROR text_generation_launcher: Shard 0 failed to start"]
