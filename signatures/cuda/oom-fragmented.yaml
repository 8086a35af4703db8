schema_version: 1
id: oom-fragmented
title: GPU memory ran out while much of it was reserved but unused
category: gpu-oom
refines: oom-while-serving
requires:
  - event:
      # The reserve must exceed the request beyond doubt: by its unit, or by its number of digits.
      message:
        - '(?:CUDA|HIP) out of memory\. Tried to allocate [\d.]{1,8} MiB.{0,900} [2-9]\.\d{1,2} GiB is reserved by PyTorch but unallocated'
        - '(?:CUDA|HIP) out of memory\. Tried to allocate (?:[\d.]{1,8} MiB|\d\.\d{1,2} GiB).{0,900} \d\d\.\d{1,2} GiB is reserved by PyTorch but unallocated'
    says: PyTorch holds more unused memory than was asked for
mechanism: >-
  The allocator holds enough free memory, but in pieces that are each too small for this tensor, or in the
  private pools of CUDA graphs.
restart: recurs
workarounds:
  - action: Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.
    set: {env.PYTORCH_CUDA_ALLOC_CONF: 'expandable_segments:True'}
    status: reported
    cost: It breaks the custom all-reduce, Mooncake's memory registration and CUDA IPC in containers.
    source: https://github.com/vllm-project/vllm/issues/24436
examples:
  matches:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB. Of the allocated memory 62.10 GiB is allocated by PyTorch, and 3.20 GiB is reserved by PyTorch but unallocated.
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.90 GiB. Of the allocated memory 62.10 GiB is allocated by PyTorch, and 13.20 GiB is reserved by PyTorch but unallocated.
  misses:
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 4.00 GiB. Of the allocated memory 62.10 GiB is allocated by PyTorch, and 3.20 GiB is reserved by PyTorch but unallocated.
    - |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB. Of the allocated memory 62.10 GiB is allocated by PyTorch, and 64.11 MiB is reserved by PyTorch but unallocated.
