schema_version: 1
id: forward-compatibility-unsupported
title: CUDA's compatibility libraries do not work on this GPU
category: environment
requires:
  - event:
      message: 'forward compatibility was attempted on non supported HW'
mechanism: >-
  The image's CUDA is newer than the host's driver, so its compatibility libcuda was loaded, and that only
  works on data-centre GPUs.
restart: fails
workarounds:
  - action: Upgrade the host's driver to one that supports the image's CUDA version.
    status: reported
    source: https://github.com/gpustack/gpustack/issues/1254
examples:
  matches:
    - |
      RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 804: forward compatibility was attempted on non supported HW
  misses:
    - |
      RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized
