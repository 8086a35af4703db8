schema_version: 1
id: stable-abi-allocation-failed
title: An extension could not allocate a tensor, probably for lack of GPU memory
category: gpu-oom
refines: cuda-out-of-memory
requires:
  - event:
      message:
        - 'torch_call_dispatcher\( ?"aten::(?:new_empty|new_zeros|empty|empty_like|zeros)"'
        - 'aoti_torch_empty_strided\(.{0,400}API call failed'
mechanism: >-
  Extensions built on PyTorch's stable ABI lose the inner error and report only the call that failed. A
  plain allocation fails when memory runs out, or when an earlier kernel has faulted.
restart: recurs
examples:
  matches:
    - |
      RuntimeError: torch_call_dispatcher( "aten::new_empty", "", stack.data(), TORCH_ABI_VERSION) API call failed at ops.h, line 939
  misses:
    - |
      RuntimeError: torch_call_dispatcher( "aten::transpose", "int", stack.data(), TORCH_ABI_VERSION) API call failed at ops.h, line 410
