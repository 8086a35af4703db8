schema_version: 1
id: invalid-device-ordinal
title: A rank asked for a GPU that the process cannot see
category: gpu-runtime
requires:
  - event:
      message:
        - '(?:CUDA|HIP) error: invalid device ordinal'
        - 'device >= 0 && device < num_gpus INTERNAL ASSERT FAILED'
mechanism: >-
  Ranks take GPUs by index, and this index is past the visible ones. The parallel size exceeds the GPUs on
  this node, or CUDA_VISIBLE_DEVICES hides some or changed after CUDA was initialised.
restart: fails
workarounds:
  - action: >-
      Make the product of the tensor, pipeline and data-parallel sizes a node no more than the GPUs in
      CUDA_VISIBLE_DEVICES (HIP_VISIBLE_DEVICES on ROCm).
    status: untested
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/torch/cuda/__init__.py", line 169, in set_device
          torch._C._cuda_setDevice(device)
      RuntimeError: CUDA error: invalid device ordinal
  misses:
    - |
      RuntimeError: CUDA error: invalid argument
