# What a frame or a kernel says about the thread or GPU that is in it.
#
# A frame is matched as `FUNCTION (FILE)`, where a Python function has no class and a native one no
# template arguments. A pattern matches from the start. `A < B` is a frame A that was called by a frame B,
# with only plumbing between them.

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
  - '(_process_input_queue|_get_from_request_queue|_fetch_and_process_requests) '
  - '(maybe_sleep\w*|self_check_during_idle|on_idle|check_memory|check_tree_cache) '
  - '(get_next_batch_to_run|(maybe_)?prepare_mlp_sync_batch\w*|prepare_dp_attn_batch\w*) '  # an idle loop runs these too
  - '(dequeue|recv|acquire_read) .* < (worker_busy_loop|run_busy_loop) '
  - '(broadcast_tensor_dict|_get_worker_input_from_broadcast) .* < (_get_worker_input_from_broadcast|prepare_input) '
  - '(poll|recv\w*) .* < (run_engine_loop|event_loop|run_busy_loop|sock_recv) '
  - '_run_worker_process \(.*multiproc_worker_utils\.py\)$'
# An engine's loop. With nothing of the program's below it, it is between two steps.
loops:
  - '(event_loop\w*|\w*busy_loop|_executor_loop\w*|run_engine_loop) '
# What such a loop calls directly when it waits for work.
receiving:
  - '_?(recv|recv_bytes|get|poll|select) \((.*/)?(connection|queues?|selectors)\.py\)'
polling:
  - '\w*(poll|recv|sleep|select|yield|dequeue|acquire_read|spin|memory_fence)\w* '
  - '(wait|check|should_warn|timeout_ms|get_metadata|available_size|evictable_size) '
  - '\S+ \((.*/)?(zmq/|shm_broadcast\.py|mpi4py/)'

# Threads of processes that are no ranks, at rest: launchers, HTTP servers, trackers. The innermost frame.
resting:
  - '\S+ \((.*/)?(asyncio|uvloop|uvicorn|zmq|torch/distributed/elastic)/'
  - '\S+ \((.*/)?(selectors|subprocess|socketserver|resource_tracker|popen_fork|forkserver|compile_worker/\w+)\.py\)'
  - '(join|_wait_for_tstate_lock|serve_forever|main_loop) '

# The innermost frames of a thread that waits for its peers.
collective:
  - '\S+ \((.*/)?(torch/distributed/(?!elastic|run\.py|launch)|distributed_c10d\.py|mpi4py/|deep_ep/)'
  - '\S+ \((.*/)?(pynccl\w*|custom_all_reduce\w*|shm_broadcast)\.py\)'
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
  - '(_executor_loop\w*|forward_thread_func_?|execute_model|run_batch|forward|_forward_step) '

# Kernels that wait for other ranks. Searched for anywhere in the name, in any case.
waiting_kernels:
  - 'nccl|rccl|nvshmem|msccl|deep_?ep|cross_device_reduce|multimem|lamport'
  - 'all_?reduce|all_?gather|all_?to_?all|all2all|a2a|reduce_?scatter|barrier|sendrecv'
