schema_version: 1
id: fork-or-spawn
title: CUDA was initialised before the workers were forked
category: gpu-runtime
requires:
  - event:
      message: 'Cannot re-initialize (?:CUDA|NPU|XPU) in forked subprocess'
mechanism: >-
  Something touched the GPU in the parent process, often an import or a `torch.cuda` call, and a forked
  child cannot use that state.
restart: fails
workarounds:
  - action: Set VLLM_WORKER_MULTIPROC_METHOD=spawn.
    engines: [vllm]
    set: {env.VLLM_WORKER_MULTIPROC_METHOD: spawn}
    status: confirmed
    cost: >-
      It worked for some reporters and not for others. The script then needs an `if __name__ == "__main__":`
      guard.
    source: https://github.com/vllm-project/vllm/issues/7151
  - action: Make no `torch.cuda` call before the engine starts; choose GPUs with CUDA_VISIBLE_DEVICES.
    status: confirmed
    source: https://github.com/vllm-project/vllm/blob/009eec3b2b00e1b8afb4bcafb58e9403b2aa1ada/docs/configuration/conserving_memory.md
examples:
  matches:
    - |
      RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must use the 'spawn' start method
  misses:
    - |
      RuntimeError: CUDA error: initialization error
