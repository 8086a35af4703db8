schema_version: 1
id: vllm-build-finds-no-platform
title: vLLM's build does not recognise the platform
category: environment
requires:
  - event:
      message: 'RuntimeError: Unknown runtime environment'
mechanism: >-
  pip fell back to building from source, and the build found a PyTorch with neither CUDA nor ROCm. There is
  no wheel for this system, CPU or Python version, or build isolation brought a CPU-only PyTorch.
restart: fails
workarounds:
  - action: Follow vLLM's installation page for this platform; for a CPU build, set VLLM_TARGET_DEVICE=cpu.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/10459
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "<string>", line 622, in get_vllm_version
      RuntimeError: Unknown runtime environment
  misses:
    - |
      RuntimeError: Failed to infer device type
