schema_version: 1
id: container-lost-gpu
title: The container lost access to its GPUs
category: environment
role: symptom
requires:
  - event:
      message:
        - 'Failed to initialize NVML: Unknown Error'
        - 'NVMLError_Unknown: Unknown Error'
mechanism: >-
  Where systemd manages the container's cgroup, a `systemctl daemon-reload` on the host can take the GPU
  devices away from running containers.
restart: helps
workarounds:
  - action: 'Recreate the container: it then regains the GPUs.'
    status: confirmed
    source: https://github.com/NVIDIA/nvidia-docker/issues/1730
  - action: To keep it from recurring, set Docker's `native.cgroupdriver=cgroupfs`.
    status: reported
    cost: Not recommended for Kubernetes on systemd hosts.
    source: https://github.com/dstackai/dstack/issues/2601
next_steps:
  - Run `nvidia-smi` on the host. If it fails there too, the fault is the GPU's or the driver's.
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/pynvml.py", line 616, in nvmlInit
      pynvml.NVMLError_Unknown: Unknown Error
  misses:
    - |
      pynvml.NVMLError_NotSupported: Not Supported
