schema_version: 1
id: fabric-manager-not-running
title: The NVSwitch fabric is not initialised
category: environment
requires:
  - event:
      message: '(?:Error 802|CUDA error|Cuda failure 802).{0,4}system not yet initialized'
mechanism: >-
  On NVSwitch hosts CUDA cannot start until Fabric Manager has trained the links. It is missing, stopped,
  still starting, or of another version than the driver.
restart: fails
workarounds:
  - action: Install and start nvidia-fabricmanager on the host, at the driver's exact version.
    status: confirmed
    source: https://github.com/gpustack/gpustack/issues/1254
next_steps:
  - >-
    Check `systemctl status nvidia-fabricmanager`, and that `nvidia-smi -q` shows the fabric state as
    Completed.
sources:
  - https://github.com/huggingface/huggingface_hub/issues/4128
examples:
  matches:
    - |
      RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized
  misses:
    - |
      RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 803: system has unsupported display driver / cuda driver combination
