schema_version: 1
id: ecc-uncorrectable
title: Uncorrectable error in GPU memory
category: gpu-hardware
outcome: crash
requires:
  - event:
      kind: [exception, abort, error, message]
      message:
        - 'uncorrectable ECC error encountered'
        - 'CUDA_ERROR_ECC_UNCORRECTABLE'
mechanism: >-
  GPU memory returned data that could not be repaired. Suspect the card if it is always the same one.
restart: drain
workarounds:
  - action: Drain the node and have the GPU reset.
    status: confirmed
    source: https://docs.nvidia.com/health-validation/reference/checks/xid.md
  - action: Move to other hardware, or reboot the host.
    status: confirmed
    source: https://github.com/vllm-project/vllm/issues/5222
next_steps:
  - Save `dmesg -T` (Xid 48, 63, 64, 94, 95) and `nvidia-smi -q -d ECC,ROW_REMAPPER` for the vendor.
examples:
  matches:
    - |
      RuntimeError: CUDA error: uncorrectable ECC error encountered
  misses:
    - |
      RuntimeError: CUDA error: an illegal memory access was encountered
