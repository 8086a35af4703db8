schema_version: 1
id: wheel-abi-mismatch
title: An extension was built for another PyTorch or CUDA
category: environment
requires:
  - event:
      message:
        - '\.so[.\d]{0,12}: undefined symbol'
        - 'lib(?:cudart|cublas|cublasLt|nvrtc|cudnn|cusparse|cusparseLt|cupti|nvJitLink|nvinfer|nccl|nvshmem_host|cufile|c10_cuda)\.so[.\d]{0,12}: cannot open shared object file'
        - 'operator torchvision::nms does not exist'
mechanism: >-
  The extension was linked against other libraries than those installed: wheels for different PyTorch
  versions or CUDA majors were mixed.
restart: fails
workarounds:
  - action: >-
      Install the engine in a fresh environment and let it bring its own PyTorch; take every wheel from the
      same CUDA variant.
    status: untested
next_steps:
  - >-
    Compare `python -c "import torch; print(torch.__version__, torch.version.cuda)"` with what the
    extension's wheel was built for.
sources:
  - https://github.com/vllm-project/vllm/issues/43435
  - https://github.com/vllm-project/vllm/issues/31018
  - https://github.com/vllm-project/vllm/issues/21226
  - https://github.com/NVIDIA/TensorRT-LLM/issues/7665
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/vllm/platforms/cuda.py", line 373, in <module>
          import vllm._C
      ImportError: /opt/venv/lib/python3.12/site-packages/vllm/_C.abi3.so: undefined symbol: _ZN3c104cuda9SetDeviceEab
    - |
      ImportError: libcudart.so.13: cannot open shared object file: No such file or directory
  misses:
    - |
      ImportError: libnuma.so.1: cannot open shared object file: No such file or directory
