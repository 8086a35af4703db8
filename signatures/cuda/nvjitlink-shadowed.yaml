schema_version: 1
id: nvjitlink-shadowed
title: An older CUDA toolkit's nvJitLink shadows PyTorch's
category: environment
refines: wheel-abi-mismatch
requires:
  - event:
      message: 'undefined symbol: __nvJitLink\w+'
mechanism: >-
  PyTorch's wheels bring their own CUDA libraries, but LD_LIBRARY_PATH leads the loader to the system
  toolkit's older libnvJitLink first.
restart: fails
workarounds:
  - action: Run `unset LD_LIBRARY_PATH` before the launch, or take the toolkit's lib64 out of it.
    unset: [env.LD_LIBRARY_PATH]
    status: untested
next_steps:
  - 'Run `ldd` on the libcusparse in the message: it shows which libnvJitLink is found.'
sources:
  - https://github.com/vllm-project/vllm/issues/10300
  - https://github.com/pytorch/pytorch/issues/134929
  - https://github.com/infiniflow/ragflow/issues/4466
examples:
  matches:
    - |
      ImportError: /opt/venv/lib/python3.11/site-packages/nvidia/cusparse/lib/libcusparse.so.12: undefined symbol: __nvJitLinkComplete_12_4, version libnvJitLink.so.12
  misses:
    - |
      ImportError: /opt/venv/lib/python3.11/site-packages/vllm/_C.abi3.so: undefined symbol: _ZN3c104cuda9SetDeviceEab
