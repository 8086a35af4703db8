# What all Python servers share. It has no `name`, so it is no engine. docs/engines.md describes the format.

logs:
  # Literals, one of which each request's line holds, and patterns for the line, with a `path` and a `status`.
  request_marks: [" HTTP/1.", " HTTP/2"]
  request_lines:
    - '"(?:GET|POST|PUT|DELETE|HEAD|OPTIONS|PATCH) (?P<path>\S{1,2000}) HTTP/[12][.\d]{0,2}" (?P<status>\d{3})\b'
  status_marks: ["Training Progress:"]  # a trainer around an engine
  status_figures: ['Training Progress: +(?P<done>\d{1,3})%']
  stall_marks: ['" 502 ', '" 503 ', '" 504 ']
  deaths:
    - {needs: was sent, pattern: 'Worker \(pid: ?{PID}\) was sent (?P<name>SIG\w+)'}  # gunicorn
    - needs: worker pid  # Ray
      pattern: '(?:died|killed|is dead).{0,1000}Worker IP address: (?P<host>\S+) .{0,40}Worker PID: {PID}'
    - {needs: kernel crashed, pattern: '^The Kernel crashed while executing code'}  # Jupyter in VS Code
    - {needs: to have died, pattern: '[Tt]he kernel (?:for \S+ )?appears to have died'}
  # Patterns for the paths that monitors ask, after any `/v1`. Their answers do not show that the engine works.
  probe_paths:
    - 'health\w*(?:/\w+)?'
    - '(?:prometheus/)?metrics'
    - 'ping|ready\w*|live\w*|version|models|favicon\.ico'

frames:
  starting:
    [load_model, load_weights, from_pretrained, init_process_group, init_distributed_environment, capture, warmup,
     __post_init__, parse_args, run_setup, build_extensions, get_requires_for_build_wheel]
  serving: [step, generate, run_asgi]
  starting_words: ['(?i:initiali[sz]ation failed|fail(?:ed|ure) (?:to start|during start)|startup failed|during initiali[sz]ation|(?:error loading|failed to load) model)']
  serving_words: [Exception in ASGI application]
  stopping: [shutdown, destroy_process_group, destroy_model_parallel, _exitfunc, _exit_function, _run_finalizers, __del__]
  # An exception that passes through one of these fails a request, not the server.
  handlers: [run_asgi, run_endpoint_function]
  request_files: [/entrypoints/openai/, /pydantic/, /fastapi/, /json/decoder.py]

spellings:
  tp_size: [tp, tensor_parallel_size]
  dp_size: [dp, data_parallel_size]
  pp_size: [pp, pipeline_parallel_size]
  ep_size: [ep, expert_parallel_size]
  nnodes: [num_nodes]
  model: [model_path]
  trust_remote_code: [trust_remote]

processes:
  worker_titles: ["ray::RayWorker"]
  numbered_labels: ['worker_(\d{1,6})']
  kernel_log_names: [python, "::", ^pt_, torch, llm, serve, worker, engine, uvicorn, mpi, cuda]

# What a frame or a kernel says about the thread or GPU that is in it.
#
# A frame is matched as `FUNCTION (FILE)`, where a Python function has no class and a native one no
# template arguments. A pattern matches from the start. `A < B` is a frame A that was called by a frame B,
# with only plumbing between them.
activities:
  # Frames that say nothing of the program. A stack is shown by its innermost frame that is not one of these.
  plumbing:
    - '\S+ \((.*/python3[.\d]*t?/)?(threading|queue|selectors|socket|ssl|subprocess|contextlib|runpy|functools)\.py\)'
    - '\S+ \((.*/)?(multiprocessing|concurrent/futures|asyncio|uvloop)/\w+\.py\)'
    - '\S+ \((.*/)?(c10d_logger|_contextlib|torch/nn/modules/module|torch/_ops|_dynamo/eval_frame)\.py\)'
    - '\S+ \((.*/python3[.\d]*t?/)?((re|json|logging|ctypes|http|urllib)/\w+|re|copy|os|pathlib|pickle|shutil)\.py\)'
    - '\S+ \((<frozen |<string>)'
    - '<(genexpr|listcomp|dictcomp|setcomp)> '

  # The same in a debugger's backtrace: the C library, the interpreter and the glue between them.
  native_plumbing:
    - '(\?\?|0x|_|pthread_|futex|lll_|do_futex|std::|Py|ffi_|pybind11::|cfunction_|method_)'

  # The thread waits for requests if one of these is on its stack, and it only polls below it.
  requests:
    - '_?(recv|receive|get|fetch|poll|wait_for)(_and_\w+?)?(_new|_next)?_(requests?|reqs?) '
  # An engine's loop. With nothing of the program's below it, it is between two steps.
  loops: []
  # What such a loop calls directly when it waits for work.
  receiving:
    - '_?(recv|recv_bytes|get|poll|select) \((.*/)?(connection|queues?|selectors)\.py\)'
  polling:
    - '\w*(poll|recv|sleep|select|yield|dequeue|acquire_read|spin|memory_fence)\w* '
    - '(wait|check) '
    - '\S+ \((.*/)?(zmq/|mpi4py/)'

  # Threads of processes that are no ranks, at rest: launchers, HTTP servers, trackers. The innermost frame.
  resting:
    - '\S+ \((.*/)?(asyncio|uvloop|uvicorn|zmq|torch/distributed/elastic)/'
    - '\S+ \((.*/)?(selectors|subprocess|socketserver|resource_tracker|popen_fork|forkserver|compile_worker/\w+)\.py\)'
    - '(join|_wait_for_tstate_lock|serve_forever|main_loop) '

  # The innermost frames of a thread that waits for its peers.
  collective:
    - '\S+ \((.*/)?(torch/distributed/(?!elastic|run\.py|launch)|distributed_c10d\.py|mpi4py/|deep_ep/)'
    - '_?(\w+_)?(all_?reduce|all_?gather|all_?to_?all|reduce_?scatter|barrier|broadcast)(_\w+)? '
    - '(p?nccl[A-Z]|P?MPI_|gloo::|c10d::\S*(Work|ProcessGroup|TCPStore))'
  # ... of one that waits for its GPU.
  gpu:
    - '(\w*_)?synchronize '
    - 'cu(da)?(Event|Stream|Device|Ctx)Synchronize|cu(da)?(Memcpy|LaunchKernel|GraphLaunch)|hip\w+Synchronize'
    - 'replay \(.*graphs\.py\)'

  # Words for what any other thread is doing, by its innermost frames. The first that matches is used.
  doings:
    waits on a queue: ['(get|put) \((.*/)?queues?\.py\)']
    waits for a child process: ['(wait|communicate|_communicate|_try_wait) \((.*/)?subprocess\.py\)', '_*waitpid ']
    waits for another thread: ['(join|_wait_for_tstate_lock|result) \((.*/)?(threading|_base)\.py\)']
    waits for an event: ['wait \((.*/)?threading\.py\)']
    waits for a lock: ['\w*(acquire_lock|lock_acquire|mutex_lock|lll_lock_wait|PyMutex_Lock|flock)\w* ', 'acquire ']
    waits for input: ['_*(libc_|GI___libc_|GI___)?(read|recv|recvfrom|recv_into|recv_bytes|readinto|poll|select|epoll_wait) ']
    sleeps: ['_*(GI___)?(clock_)?nanosleep ', '(time_)?sleep ']

  # A thread with one of these on its stack does the engine's work, though it may not be the main thread.
  work:
    - 'forward '

  # Kernels that wait for other ranks. Searched for anywhere in the name, in any case.
  waiting_kernels:
    - 'nccl|rccl|nvshmem|msccl|deep_?ep|cross_device_reduce|multimem|lamport'
    - 'all_?reduce|all_?gather|all_?to_?all|all2all|a2a|reduce_?scatter|barrier|sendrecv'

signatures:
  - id: start-arguments
    title: The server prints its arguments
    role: start
    requires:
      - event: {message: 'args: Namespace\('}
    examples:
      matches: ["INFO 03-02 10:00:00 [api_server.py:841] args: Namespace(model='/models/m')"]

  - id: ready-http
    title: The HTTP server is up
    role: ready
    requires:
      - event: {message: ['Application startup complete', 'Uvicorn running on http']}
    unless:  # SGLang listens first, and is ready only after its warm-up request.
      - fact: {name: engine, is: sglang}
    examples:
      matches: ["INFO:     Application startup complete."]

  - id: stop-http
    title: The server was asked to stop
    role: stop
    requires:
      - event: {message: '^(INFO: +)?Shutting down$'}
    examples:
      matches: ["INFO:     Shutting down"]

# The libraries under every engine. Their switches are from NCCL's and PyTorch's lists of variables.
features:
  - name: NVLink SHARP
    sign: 'nvls'
    switches: [{set: {env.NCCL_NVLS_ENABLE: 0}}]
  - name: NCCL's cuMem allocator
    sign: 'nccl.{0,80}cumem|ncclCuMem'
    switches: [{set: {env.NCCL_CUMEM_ENABLE: 0}}]
  - name: InfiniBand
    sign: 'NET/IB|net_ib|ibv_\w+ failed|ibvwrap'
    switches: [{set: {env.NCCL_IB_DISABLE: 1}, cost: TCP is much slower.}]
  - name: NCCL's network plugin
    sign: 'NET/(OFI|Plugin)|libnccl-net'
    switches: [{set: {env.NCCL_NET_PLUGIN: none}}]
  - name: peer-to-peer copies
    when: '(?i)nccl (error|warn)|nccl(Unhandled|System|Internal)|transport/p2p'
    only: [communication, gpu-runtime]
    odds: 58
    switches: [{set: {env.NCCL_P2P_DISABLE: 1}, cost: Slower collectives.}]
  - name: peer-to-peer copies
    needs: ['tp_size=^([2-9]|\d\d)']
    unless: ['device=cpu']
    only: [hang]
    odds: 39
    switches: [{set: {env.NCCL_P2P_DISABLE: 1}, cost: Slower collectives.}]
  - name: peer-to-peer copies  # The first collective is where a broken path between GPUs shows.
    needs: ['tp_size=^([2-9]|\d\d)']
    unless: ['device=cpu']
    only: [hang]
    phase: startup
    odds: 66
    switches: [{set: {env.NCCL_P2P_DISABLE: 1}, cost: Slower collectives.}]
  - name: InfiniBand
    when: '(?i)nccl'
    needs: ['nnodes=^([2-9]|\d\d)']
    only: [communication, hang]
    odds: 57
    switches: [{set: {env.NCCL_IB_DISABLE: 1}, cost: TCP is much slower.}]
  - name: NCCL's cuMem allocator
    when: '(?i)nccl.{0,200}unhandled (cuda|system) error'
    only: [communication, gpu-runtime]
    phase: startup
    odds: 57
    switches: [{set: {env.NCCL_CUMEM_ENABLE: 0}}]
  - name: expandable segments
    sign: 'ExpandableSegment|custom_all_reduce|IpcGetMemHandle|_share_cuda_|_new_shared_cuda'
    needs: ['env.PYTORCH_CUDA_ALLOC_CONF=expandable_segments:true']
    only: [gpu-runtime, gpu-fault, communication, code-defect, native-crash]
    odds: 51
    switches: [{set: {env.PYTORCH_CUDA_ALLOC_CONF: 'expandable_segments:False'}, needs: [env.PYTORCH_CUDA_ALLOC_CONF]}]
  - name: expandable segments  # They map memory through driver calls that WSL and some containers lack.
    when: 'CUDA driver error|invalid argument|INTERNAL ASSERT FAILED.{0,80}CUDACachingAllocator'
    needs: ['env.PYTORCH_CUDA_ALLOC_CONF=expandable_segments:true']
    odds: 79
    switches: &fixed_segments [{set: {env.PYTORCH_CUDA_ALLOC_CONF: 'expandable_segments:False'}}]
  - name: expandable segments  # An image or a launcher may have turned them on.
    when: 'CUDA driver error: (device not ready|invalid argument|operation not supported|unknown error)'
    odds: 60
    switches: *fixed_segments
  - name: cuBLAS
    sign: 'cublas_?lt|libcublas'
    only: [native-crash, gpu-runtime]
    switches: &cublas [{do: Upgrade nvidia-cublas-cu12 (nvidia-cublas for CUDA 13), to: get mended GEMM kernels for this GPU}]
  - name: cuDNN
    sign: 'CUDNN_STATUS_(?!NOT_INIT|INTERNAL|ALLOC)|libcudnn|cudnn.version|cuDNN Frontend error|CuDNN Compat'
    switches: [{do: Install the nvidia-cudnn wheel that the engine or torch asks for, to: replace a cuDNN that does not fit}]
  - name: NumPy 2
    when: 'np\.\w+` was removed|numpy\.core\.multiarray failed|_ARRAY_API not found|Numpy is not available|AclSetCompileopt'
    odds: 79
    switches: [{do: "Install 'numpy<2'", to: suit a package that was built for NumPy 1}]
  - name: cuBLAS  # Old ones divide by zero on an H20.
    when: 'Floating point exception'
    unless: ['device=cpu']
    only: [native-crash]
    odds: 79
    switches: *cublas
  - name: the installed NCCL
    when: '(?i)nccl'
    only: [communication, hang]
    odds: 52
    switches: [{do: Upgrade nvidia-nccl-cu12 (or -cu13), to: get NCCL's later fixes}]
  - name: TVM's foreign function interface  # FlashInfer, TileLang and CuTe DSL share one copy.
    sign: '__ffi_\w+.? is already registered|tvm_ffi\S*: undefined symbol|TVMFFI(StaticInit|EnvRegister)'
    switches:
      - {install: apache-tvm-ffi}
      - {do: Install the `apache-tvm-ffi` version that tilelang and FlashInfer were built with, to: load one runtime}
  - name: TorchCodec
    when: 'libtorchcodec'
    odds: 84
    switches:
      - {do: Install ffmpeg with the system's package manager, to: give torchcodec its libraries}
      - {do: Install the torchcodec build for the installed torch, to: match its symbols}
  - name: an old Python
    when: "unsupported operand type\\(s\\) for \\|: '(type|NoneType|\\w*Meta|\\w*Alias)'|('type' object|type '[\\w.]+') is not subscriptable"
    odds: 84
    switches: [{do: 'Use a newer Python (3.10 or later for `X | Y`)', to: read the package's type annotations}]
  - name: Python's headers
    when: 'Python\.h: No such|Could NOT find Python'
    odds: 76
    switches: [{do: Install this Python's headers (python3-dev), to: compile against it}]
  - name: the toolkit's headers
    when: '\b(nvrtc|cublas\w*|curand\w*|cusparse|cuda\w*)\.h: No such|cannot find -l(nvrtc|cublas|curand|cudart)'
    odds: 86
    switches: [{do: Install the CUDA toolkit's development packages, to: get the headers and libraries that a runtime image lacks}]
  - name: the caches of compiled kernels
    sign: '\.cache/flashinfer|\.triton/cache|torchinductor_\w+/\S+\.(so|json|cubin)|torch_extensions'
    switches: [{do: Delete the cache folder that the error names, to: compile its kernels afresh}]
  - name: the CUDA toolkit
    sign: '\bnvcc\b|CUDA_HOME|cuda_runtime(_api)?\.h|\bnvrtc|\bninja(:| exited| build)|(run|build)_ninja|cannot find -lcu'
    only: [environment]
    switches: [{do: 'Point CUDA_HOME at a whole CUDA toolkit of the version in `torch.version.cuda`', to: compile kernels at run time}]
  - name: FlashInfer's compiler  # FlashInfer's README
    when: 'Could not find nvcc|nvcc: (not found|No such)|Ninja build failed|No such file or directory: .ninja'
    only: [environment]
    odds: 71
    switches: [{do: Install flashinfer-jit-cache at FlashInfer's own version, to: get its kernels ready-made}]
  - name: the linker's path
    when: 'cannot find -l(?::lib)?(cu[a-z]+|nv[a-z]+)'
    odds: 85
    switches: [{do: 'Put the folder that holds lib\1.so on LIBRARY_PATH', to: let the linker find it}]
  - name: the C++ library
    when: '(GLIBCXX|CXXABI)_[\d.]+.? not found'
    odds: 80
    switches:
      - {do: Point LD_PRELOAD at a newer libstdc++.so.6 on this machine, to: load it before the old one}
      - {do: 'In conda, put $CONDA_PREFIX/lib first on LD_LIBRARY_PATH', to: load the environment's own}
  - name: a system library  # Debian names the package after the library and its number.
    when: '\b(lib(?:numa|ibverbs|rdmacm|gomp|xcb|hwloc|sndfile|zmq|curl|vulkan))\.so\.(\d{1,2}): cannot open'
    odds: 91
    switches: [{do: 'On Debian or Ubuntu, run `apt-get install \1\2`', to: get the library}]
  - name: OpenCV's windows
    when: '\blib(GL|xcb|glib-2\.0|gthread-2\.0)\.so\.\d: cannot open'
    odds: 80
    switches: [{do: 'Replace opencv-python with opencv-python-headless, or upgrade that', to: need no desktop libraries}]
  - name: the container's limits on NUMA calls  # vllm/utils/numa_utils.py
    when: '(numa_\w+|[gs]et_mempolicy|mbind)\b.{0,30}(errno: 1\b|not permitted)'
    odds: 84
    switches: [{do: Give the container `--cap-add SYS_NICE`, to: let it place its memory}]
  - name: NVML's bindings
    when: 'undefined symbol: nvml|NVMLError_FunctionNotFound'
    odds: 84
    switches: [{do: Install an nvidia-ml-py (or pynvml) that is no newer than the driver, to: call only what the driver has}]
  - name: Triton's own ptxas  # vLLM's troubleshooting page
    sign: '\bptxas\b|in make_cubin'
    only: [environment, code-defect, gpu-runtime]
    switches: [{do: Point TRITON_PTXAS_PATH at the CUDA toolkit's ptxas, to: assemble for this GPU}]
  - name: the installed Triton  # vLLM's troubleshooting page
    sign: 'triton/(compiler|runtime/(build|cache)|language)/?|triton\.compiler|mlir::triton|MLIR pass|PassManager::run|LLVM ERROR'
    only: [environment, code-defect, native-crash]
    switches: [{do: Install the triton version that the installed torch asks for, to: compile the kernels as they were tested}]
  - name: FlashInfer's prebuilt kernels  # flashinfer/jit/env.py
    when: 'Mismatched (type on|number of) argument.{0,40}`(trtllm|flashinfer|plan|\w*run)|flashinfer-(cubin|jit-cache) version'
    odds: 83
    switches:
      - {do: 'Install flashinfer-python at the version that the engine pins, and its cubin and jit-cache packages at the same one', to: match the calls and the kernels}
      - {do: Delete ~/.cache/flashinfer, to: compile its kernels afresh}
  - name: FlashAttention's own build
    when: 'flash_attn_\d_cuda\S*: undefined symbol'
    odds: 88
    switches: [{do: Uninstall flash-attn or rebuild it against the installed torch, to: stop loading a build for another PyTorch}]
  - name: the CUDA runtime
    when: 'lib(cudart|nvrtc|cublas\w*|cusparse|nvJitLink)\.so[.\d]+: cannot open shared object file'
    only: [environment]
    odds: 80
    switches: [{do: 'Install the build of {package} for the CUDA version in `torch.version.cuda`', to: share PyTorch's libraries}]
  - name: the driver's library
    when: 'libcuda\.so[.\d]*: cannot open shared object file'
    odds: 80
    switches:
      - {do: 'Give the container a GPU (`--gpus all`), or install the NVIDIA driver', to: get libcuda}
      - {do: Put the folder that holds libcuda.so.1 on LD_LIBRARY_PATH, to: find a driver that is mounted elsewhere}
  - name: the library path
    when: '\blib(?!cuda\.so)[\w.+-]+: cannot open shared object file'
    only: [environment]
    odds: 60
    switches: [{do: Put the folder that holds that library on LD_LIBRARY_PATH, to: let the loader find it}]
  - name: the driver
    when: 'undefined symbol: cu[A-Z]'
    odds: 84
    switches: [{do: Upgrade the NVIDIA driver, to: get the libcuda function that this build calls}]
  - name: the GPU's architecture
    when: 'HIP error: invalid device function|hipErrorInvalidDeviceFunction|hipErrorNoBinaryForGpu|TensileLibrary'
    odds: 58
    switches:
      - {do: 'On an AMD GPU, set HSA_OVERRIDE_GFX_VERSION to the nearest supported one of its family', to: use that one's kernels}
  - name: the caches' folder
    when: '(Permission denied|Read-only file system): .{0,80}/\.(cache|triton|config)'
    odds: 70
    switches: [{do: Point HOME at a folder that the server may write to, to: give its caches a place}]
  - name: the interface that Gloo chose
    sign: 'gloo'
    only: [communication]
    switches: [{do: Set GLOO_SOCKET_IFNAME on each node, to: name the interface that joins them}]
  - name: the interface that NCCL chose
    sign: 'nccl.{0,80}(socket|bootstrap)|ncclSystemError|ncclRemoteError'
    only: [communication]
    switches: [{do: Set NCCL_SOCKET_IFNAME on each node, to: name the interface that joins them}]
  - name: a namesake of the engine
    when: "cannot import name '\\w+' from (partially initialized module )?'(vllm|sglang|tensorrt_llm|ktransformers)'(?! \\(\\S+-packages)"
    odds: 88
    switches: [{do: Rename any file or folder in the working directory that has the engine's name, to: let Python find the installed package}]
  - name: a namesake of a package
    when: "cannot import name '\\w+' from '(?!vllm|sglang|tensorrt_llm|ktransformers)(\\w+)[\\w.]*' \\((?!\\S*(-packages|/lib/python))/"
    needs: [env.PYTHONPATH]
    odds: 88
    switches: [{do: 'Take the folder that holds this copy of \1 off PYTHONPATH', to: let Python find the installed one}]
  - name: the user's name
    when: 'getpwuid\(\): uid not found|No username set in the environment'
    odds: 84
    switches: [{set: {env.USER: server}, to: give Python a name for a user that /etc/passwd lacks}]
  - name: the installed Transformers
    sign: "(?<!marlin)(?<!quant)(?<!fp8)(?<!awq)(?<!gptq)(?<!tensors)(?<!model)(?<!cache)(?<!parallel)(?<!vllm)Config' object has no attribute|attribute '(model_type|rope_\\w+)'|rope_(scaling|parameters|theta)|hf_text_config|tokenization_\\w+\\.py|configuration_(?!utils\\.py in _(dict|get))(?!auto)\\w+\\.py|No processor registered|Unrecognized (configuration|processing)|Failed to apply \\w+Processor|prompt (updates|placeholders)|non-default argument|transformers_modules|transformers/"
    only: [model, code-defect]
    switches: &transformers
      - {install: transformers}
      - {do: Install the `transformers` version that the model's config.json names, to: read its files as they were written}
  - name: the installed Transformers  # It reads every model's files.
    only: [model]
    odds: 45
    switches: *transformers
  - name: the hub's fast transfers
    sign: 'hf_xet|xet_get|xethub|CAS service error|RuntimeError: (Task|Data processing) error'
    switches: [{set: {env.HF_HUB_DISABLE_XET: 1}}]
  - name: the hub  # vLLM's troubleshooting page
    when: '(?s)(Server Error|Too Many Requests|[Tt]imed out|Max retries|connect to).{0,200}huggingface\.co|huggingface\.co.{0,40}(Max retries|timed out)'
    odds: 80
    switches:
      - {do: Download the model first and pass its folder, to: start without the hub}
      - {set: {env.HF_HUB_OFFLINE: 1}, to: use the copy in the cache}
  - name: the model's chat template
    sign: 'jinja2|<template>|apply_(hf_|jinja_)?(chat_)?template'
    only: [code-defect, model]
    switches: [{do: Give --chat-template a mended or newer template, to: render the messages another way}]
  - name: the host's memory
    when: '\bKilled\b|SIGKILL'
    only: [host-resource]
    odds: 56
    switches: [{do: Give the container or job more host memory, to: keep the kernel from killing it}]
  - name: parallel compilers
    when: '\bKilled\b|SIGKILL|code=137'
    only: [host-resource, environment]
    phase: startup
    odds: 48
    switches: [{set: {env.MAX_JOBS: 4}, to: run fewer compilers at once}]
  - name: a Unix system
    when: "No module named '(resource|fcntl|pwd)'"
    odds: 86
    switches: [{do: Run it under WSL or on Linux, to: get a module that Python lacks on Windows}]

# Patterns for reading a launch and a program's advice.
suspects:
  variables: [NCCL_, RCCL_, TORCH, PYTORCH_, FLASHINFER_, TRITON_, AITER_, HSA_, NVSHMEM_, GGML_, LD_PRELOAD]
  # What to serve, where, to whom and how large; and what images and the engines set themselves.
  everyday:
    - '^(model|m|tokenizer\w*|revision|served_model_name|host|port|api_\w+|ssl_\w+|allow\w+|middleware|config|root_path|uds)$'
    - '^(trust_\w+|chat_template\w*|\w*parser\w*|enable_auto_tool_choice|task|runner|seed|random_seed|device|backend|\w*generation_config)$'
    - '^([tpde]p_size|nnodes|node_rank|headless|data_parallel\w+|max_model_len|context_length|extra_llm_api_options|subparser)$'
    - '^(temp|temperature|top_[kp]|min_p|\w+_penalty|samplers|jinja|alias|hf_\w+|n_predict|max_new_tokens|special|reasoning\w*)$'
    - '^(kt_(method|weight_path|cpuinfer|threadpool_count)|disaggregation_\w+|language_model_only|is_embedding|force_think|gguf_path)$'
    - '^version\.|(^|[._])(log|logs|logging|metrics|stats|usage|report|details|profil\w+|trace\w*|debug|timeout|warn\w*)(_|$)'
    - '_(dir|path|home|root|file|ip|addr|address|host|port|rank|version|ifname|hca|id|url|key|list|threads|bind|space)$'
    - '^env\.\w*(ALLOW|MODELSCOPE|MULTIPROC_METHOD|NVML_BASED|CUMEM_ENABLE|TARGET_DEVICE|PRECOMPILED|_ARCH|BUILD|IMAGE|COMMIT|DUMP|FR_)'
  # The flags of pip and Docker, which a model's suggestion may name beside the engine's.
  other_flags: ['--(upgrade|force-reinstall|no-deps|no-cache-dir|(extra-)?index-url|ipc|shm-size|gpus|ulimit|network|cap-add)']
  # Numbers that only size the server. Any other number switches some code on.
  amounts: ['max|min|num|(?<!block_)(?<!page_)size|fraction|ratio|util|len|tokens|layers|_gb|bytes|ram|parallel|_bs|count|^env\.|^n_']
  # Values that choose nothing, or the only code that runs on that hardware.
  inevitable: ['None|auto|', 'ascend\w*|intel_(amx|xpu)']
  # These turn something off, say what is so anyway, or only check or tune.
  cautious:
    - '(^|_)(disabled?|no|skip|enforce)(_|=)'
    - 'nan_detect|_check='
    - '=(0|false|none|mp|uni|bf(loat)?16|fcfs)$'
    - '^(limit_mm|schedule_conserv|show_|collect_|sleep_on|preferred_sampl|\w*round_robin|load_balance|watchdog)'
  # The options of one feature. Each has one group.
  families:
    - '(hicache|hierarchical)'
    - '(deepep|a2a|all2all)'
    - '(eplb|redundant|ep_dispatch)'
    - '(speculative|eagle)'
    - '(lora)'
    - '(piecewise)'
    - '(priority)'
    - '(cache_dit)'
    - '([nd]sa_)'
    - '(dp_)'
  # Words that tie an option to no code in particular.
  empty_words:
    - '.{1,2}|\d+|enabled?|use|max|min|num|size|config|backend|mode|type|true|false|auto|vllm|sglang|sgl|trtllm|srt|torch|pytorch'
    - 'cuda|gpu|model|models|worker|runner|engine|kernel|error|the|per|not|and|for|with|mem|memory|init|forward|layers?|utils|tokens?|opt|conf'
    - 'npu|rocm|nccl|check|override|args|json|load|get|set|run|process|batch|server|all|from|new|call|file|name|input|output|data'
  # Options as an error's sentence names them.
  plain_names: ['\b(?:(?:block|page|tensor parallel|chunked prefill) size|(?:attention|moe|moe runner) backend|kv cache dtype|load format)\b']
  # The files of the code that runs the model. No switch for speed gets round a slip elsewhere.
  model_code: ['worker|model_executor|executor/|core\b|schedul|models/|layers/|attention|_torch/|mem_cache']
  # These run before any step does.
  building: ['(\w+\.)?(__init__|__post_init__|<module>|create_weights|_?load_\w+)$']
  # Libraries that mostly refuse their caller's values, whatever their version.
  steady: ['torch|pydantic|requests|urllib3|httpx|openai|jinja2|numpy|zmq|PIL']
  # Printed with every error of a kind, or only for debugging.
  routine_advice:
    - 'asynchronously reported|to a smaller value \(e\.g|disable (torch compile|cuda graph) by'
    - '_LAUNCH_BLOCKING|TORCH_USE_CUDA_DSA|TORCH_USE_HIP_DSA|AMD_SERIALIZE_KERNEL|NCCL_DEBUG|TORCH_LOGS|TORCHDYNAMO_VERBOSE'
    - 'suppress_errors|reserved but unallocated|reserved memory is|TORCH_NCCL_|_LOGGING_LEVEL|_LOG_LEVEL|_BACKTRACE|_TRACE_FUNCTION'
    - '(open|file|report|submit|raise) (an |a |this )?(issue|bug)|SHOW_CPP_STACKTRACES|HYDRA_FULL_ERROR|pynvml|nvidia-ml-py instead'
    - 'for (the )?(best|better|optimal) performance|most up-to-date code|`HF_HOME` instead|higher rate limits|please wait'

packages:
  # Where the name to install is not the name to import.
  distributions:
    {Flash-Attention: flash-attn, cv2: opencv-python-headless, PIL: pillow, yaml: pyyaml, sklearn: scikit-learn, zmq: pyzmq, google: protobuf,
     cutlass: nvidia-cutlass-dsl, quack: quack-kernels, tvm_ffi: apache-tvm-ffi, cuda: cuda-python, pynvml: nvidia-ml-py,
     pkg_resources: setuptools, distutils: setuptools, multipart: python-multipart, grpc: grpcio, cpuinfo: py-cpuinfo,
     swift: ms-swift, modelopt: nvidia-modelopt, mooncake: mooncake-transfer-engine, opentelemetry: opentelemetry-sdk, attr: attrs}
  # Whose class or function a name is.
  defines:
    transformers: '^(?!Mistral|Cached|Tiktoken|Grok|Deepseek)\w*Tokenizer(Fast|sBackend)?(\.|$)|^Cached\w+Tokenizer|TokenizersBackend|(Image|Video)Processor|(?<!Logits)(?<!Modal)(?<!put)Processor\.__init__|FeatureExtractor|^create_\w*causal_mask|(Dynamic|Static)Cache|^Pre[Tt]rained|^Auto[A-Z]|^ProcessorMixin'
    flashinfer: '^flashinfer$|^Batch\w+Wrapper|^trtllm_\w+|^(mm_fp4|cutlass_fused_moe|fp4_quantize)$'
    triton: '^(JITFunction|CompiledKernel|Autotuner|ASTSource|CUDAOptions|KernelMetadata)'
    xgrammar: '^(Grammar(Matcher|Compiler)|TokenizerInfo|CompiledGrammar)'
    sgl_kernel: '^sgl_kernel$'
    vllm: '^vllm$'
    tvm_ffi: '^make_kwargs_wrapper'
    tilelang: '^PassConfigKey$'
    mooncake: '^(MooncakeDistributedStore|TransferEngine)$'
    flash_attn: '^(varlen_fwd|flash_attn_\w*(func|kvcache))$'
    kt_kernel: '^KTMoEWrapper'
    deep_gemm: '^(fp8_gemm_nt|m_grouped_fp8\w+|fp8_\w*mqa_logits)$'
    deep_ep: '^Buffer\.|^low_latency_(dispatch|combine)$'
    httpx: '^(Async)?Client\.__init__$'
    pydantic: '^(FieldInfo|ModelMetaclass|TypeAdapter)'
    starlette: '^(Starlette|Router|Route|Mount)(\.|$)'
    fastapi: '^(FastAPI|APIRoute|_IncludedRouter)'
    huggingface_hub: '^(hf_hub_download|snapshot_download|HfApi)'
    compressed_tensors: '^Quantization(Args|Scheme)'
  # The package whose classes a library handles.
  builds_on:
    {transformers_modules: transformers, vllm_ascend: vllm, vllm_omni: vllm, vllm_gaudi: vllm, lmcache: vllm, verl: vllm,
     trl: vllm, unsloth_zoo: vllm, peft: transformers, fastapi: starlette, prometheus_fastapi_instrumentator: fastapi,
     outlines: outlines_core, lmformatenforcer: transformers, quack: cutlass, xformers: torch, torchvision: torch,
     torchao: torch, numba: numpy, typer: click, triton_kernels: triton}
