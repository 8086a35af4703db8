# The lines that Slurm writes into a job's output.
schema_version: 1
signatures:
  - id: slurm-cancelled
    title: Slurm cancelled the job
    component: slurm
    role: stop  # `scancel` is also the ordinary way to end a server.
    category: terminated
    requires:
      - event: {message: '\*\*\* (JOB|STEP) \S+ ON \S+ CANCELLED AT \S+ (\*\*\*|DUE to SIGNAL)'}
    restart: helps
    next_steps:
      - "`sacct -j JOB -o JobID,State%30` shows which user cancelled it."
    examples:
      matches:
        - "slurmstepd: error: *** JOB 4711 ON gpu-7 CANCELLED AT 2026-03-02T10:00:00 ***"
      misses:
        - "slurmstepd: error: *** STEP 4711.0 ON gpu-7 CANCELLED AT 2026-03-02T10:00:00 DUE TO TASK FAILURE ***"

  - id: slurm-time-limit
    title: The job reached its Slurm time limit
    component: slurm
    category: terminated
    outcome: crash
    requires:
      - event: {message: 'CANCELLED AT \S+ DUE TO TIME LIMIT'}
    restart: recurs
    workarounds: &more-time
      - action: Ask for more time with `sbatch --time`.
        status: untested
    examples:
      matches:
        - "slurmstepd: error: *** JOB 4711 ON gpu-7 CANCELLED AT 2026-03-02T10:00:00 DUE TO TIME LIMIT ***"

  - id: slurm-preempted
    title: Slurm pre-empted or requeued the job
    component: slurm
    category: terminated
    outcome: crash
    requires:
      - event: {message: 'CANCELLED AT \S+ DUE TO (PREEMPTION|JOB REQUEUE)'}
    restart: helps
    examples:
      matches:
        - "slurmstepd: error: *** JOB 4711 ON gpu-7 CANCELLED AT 2026-03-02T10:00:00 DUE TO PREEMPTION ***"

  - id: slurm-node-failure
    title: Slurm ended the job because a node failed
    component: slurm
    category: terminated
    outcome: crash
    requires:
      - event: {message: ['CANCELLED AT \S+ DUE TO NODE FAILURE', 'srun: error: Node failure on ']}
    restart: drain
    next_steps: &node-log
      - Add the failed node's kernel log, from `journalctl -k -b -1` if it has rebooted.
    examples:
      matches:
        - "slurmstepd: error: *** JOB 4711 ON gpu-7 CANCELLED AT 2026-03-02T10:00:00 DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***"

  - id: slurm-oom-kill
    title: The job ran out of host memory and was killed
    component: slurm
    category: host-resource
    outcome: crash
    requires:
      - event: {message: ['Detected \d+ oom[_-]kill event', 'srun: error: \S+ tasks? \S+ Out Of Memory']}
    mechanism: &oom >-
      The job went over its limit of host memory, not the GPU's. The kernel sent SIGKILL, which a process
      cannot log, and Slurm says so only when the step ends.
    restart: recurs
    workarounds: &more-memory
      - action: Ask for more host memory with `sbatch --mem`.
        status: untested
    examples:
      matches:
        - "slurmstepd: error: Detected 1 oom_kill event in StepId=4711.batch. Some of the step tasks have been OOM Killed."
        - "slurmstepd: error: Detected 2 oom-kill event(s) in StepId=4711.0 cgroup. Some of your processes may have been killed by the cgroup out-of-memory handler."
        - "srun: error: gpu-7: task 1: Out Of Memory"

  # The same verdicts as `sacct` and `scontrol show job` give them.
  - id: sacct-out-of-memory
    title: The job ran out of host memory and was killed
    component: slurm
    category: host-resource
    outcome: crash
    requires:
      - event: {kind: scheduler, type: '^OUT_OF_MEMORY$'}
    mechanism: *oom
    restart: recurs
    workarounds: *more-memory
    examples:
      matches:
        - |
          JobID             State ExitCode
          ------------ ---------- --------
          4711         OUT_OF_ME+    0:125

  - id: sacct-time-limit
    title: The job reached its Slurm time limit
    component: slurm
    category: terminated
    outcome: crash
    requires:
      - event: {kind: scheduler, type: '^(TIMEOUT|DEADLINE)$'}
    restart: recurs
    workarounds: *more-time
    examples:
      matches:
        - "JobID|State|ExitCode\n4711|TIMEOUT|0:0\n4711.batch|CANCELLED|0:15"
      misses:
        - "JobID|State|ExitCode\n4702|TIMEOUT|0:0\n4711|COMPLETED|0:0"

  - id: sacct-cancelled
    title: Slurm cancelled or pre-empted the job
    component: slurm
    category: terminated
    outcome: crash
    requires:
      - event: {kind: scheduler, type: '^(CANCELLED|PREEMPTED)$'}
    restart: helps
    examples:
      matches:
        - "JobID|State|ExitCode\n4711|CANCELLED by 1000|0:0"
        - "JobId=4711 JobName=serve\n   JobState=PREEMPTED Reason=None Dependency=(null)"

  - id: sacct-node-failure
    title: Slurm ended the job because a node failed
    component: slurm
    category: terminated
    outcome: crash
    requires:
      - event: {kind: scheduler, type: '^NODE_FAIL$'}
    restart: drain
    next_steps: *node-log
    examples:
      matches:
        - "JobID|State|ExitCode\n4711|NODE_FAIL|1:0"

  - id: sacct-failed
    title: The job exited with an error
    component: slurm
    role: symptom
    category: unknown
    outcome: crash
    requires:
      - event: {kind: scheduler, type: '^FAILED$'}
    next_steps:
      - Add the job's output, which is `slurm-JOB.out` unless `--output` named another file.
    examples:
      matches:
        - "JobID|State|ExitCode\n4711|FAILED|1:0"
