schema_version: 1
id: compiler-killed
title: The compiler was killed while building kernels
category: host-resource
requires:
  - event:
      message:
        - 'Killed signal terminated program cc1plus'
        - '''(?:cicc|ptxas|cudafe\+\+)'' died due to signal 9'
        - 'FAILED: \[code=137\]'
mechanism: >-
  The build starts a compiler for every core, each of which can take several GB, and the OOM killer ended
  one.
restart: recurs
workarounds:
  - action: 'Run fewer compilers at once: set MAX_JOBS=4.'
    set: {env.MAX_JOBS: 4}
    status: untested
    cost: A longer build.
examples:
  matches:
    - |
      c++: fatal error: Killed signal terminated program cc1plus
      ninja: build stopped: subcommand failed.
  misses:
    - |
      ninja: build stopped: subcommand failed.
