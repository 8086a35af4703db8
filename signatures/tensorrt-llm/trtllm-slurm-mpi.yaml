schema_version: 1
id: trtllm-slurm-mpi
title: MPI cannot start inside this Slurm step
category: environment
outcome: crash
requires:
  - event:
      message:
        - 'PMI2_Init failed to initialize'
        - 'OMPI was not built with SLURM''s PMI support'
mechanism: >-
  TensorRT-LLM initialises MPI on import. Open MPI sees Slurm's variables and tries its process manager,
  which this build does not support.
restart: fails
workarounds:
  - action: On one node, prefix the command with `mpirun -n 1`.
    status: confirmed
    source: https://github.com/NVIDIA/TensorRT-LLM/blob/249d93d551e8ec11d6d62aabfc9ca8df41ead84c/docs/source/reference/troubleshooting.md
examples:
  matches:
    - |
      PMI2_Init failed to initialize.  Return code: 14
  misses:
    - |
      srun: error: node7: task 0: Exited with exit code 1
