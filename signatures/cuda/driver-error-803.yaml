schema_version: 1
id: driver-error-803
title: The container's libcuda does not match the host's driver
category: environment
requires:
  - event:
      message: 'system has unsupported display driver / cuda driver combination'
mechanism: >-
  An older compatibility libcuda in the image is found before the host's. It was seen with vLLM images from
  0.15.0 to 0.16 on driver 580 or newer.
restart: fails
versions:
  - package: vllm
    affected: '>=0.15.0,<0.17.0'
    source: https://github.com/gpustack/gpustack/issues/4678
workarounds:
  - action: Put /usr/local/nvidia/lib64:/usr/local/nvidia/lib first in LD_LIBRARY_PATH.
    status: confirmed
    source: https://github.com/gpustack/gpustack/issues/4678
  - action: If it is vLLM's own image, use 0.17.0 or later, which loads that libcuda only on request.
    engines: [vllm]
    status: confirmed
    source: https://github.com/vllm-project/vllm/pull/33992
  - action: Use an image with only the first fix (PR 33116).
    engines: [vllm]
    status: ineffective
    cost: Some images still fail.
    source: https://github.com/vllm-project/vllm/pull/34226
examples:
  matches:
    - |
      RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 803: system has unsupported display driver / cuda driver combination
  misses:
    - |
      RuntimeError: The NVIDIA driver on your system is too old (found version 12020).
