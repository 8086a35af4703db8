# llama-server and llama-cli, and Ollama, which runs them and passes on their lines.
id: llama.cpp
name: llama.cpp

logs:
  prefixes:
    # 0.00.032.384 E: minutes, seconds, milliseconds and microseconds since the start, then the level
    - starts: "0123456789"
      pattern: '\d{1,7}\.\d\d\.\d{3}\.\d{3} (?P<level>[DIWE])(?: |$)'
    # time=2026-03-02T10:00:00.000+01:00 level=ERROR source=sched.go:489
    - starts: t
      needs: " level="
      pattern: 'time={STAMP} level={LEVEL} (?:source={SOURCE} )?'
  status_marks: [tokens per second)]
  status_figures:
    - 'eval time = .{0,80}, +(?P<throughput>{NUMBER}) tokens per second\)'
  request_marks: ["request: POST /", "request: GET /", "[GIN] "]
  request_lines:
    - 'request: (?:GET|POST) (?P<path>/\S{0,2000}) \S{1,60} (?P<status>\d{3})$'
    - '\[GIN\] [^|]{1,40}\| *(?P<status>\d{3}) *\|[^"]{1,100}"(?P<path>[^"]{1,2000})"'
  probe_paths: [props, slots, 'api/(?:tags|ps|version|show)']
  deaths:
    - {needs: exited with status, pattern: 'instance name=(?P<label>\S{1,80}) exited with status {CODE}'}
  aborts:
    # GGML_ASSERT and GGML_ABORT print `FILE:LINE: MESSAGE`.
    - {needs: ggml_assert, pattern: '(?:\S{1,300}:\d+: )?GGML_ASSERT'}
    - {needs: ': fatal error', pattern: '[\w./\\:-]{1,300}\.(?:c|cpp|cu|cuh|m):\d+: fatal error$'}
    - needs: ggml/src/
      pattern: '\S{0,300}?\b(?:ggml|llama)[\w./\\-]{0,200}\.(?:c|cpp|cu|cuh|m|h):\d+: (?!(?:warning|note|error|ERROR):)\S'

frames:
  starting: [llama_model_load, llama_init_from_model, common_init_from_params]
  serving: [update_slots, start_loop]
  aborting: [ggml_print_backtrace, ggml_abort, ggml_cuda_error, ggml_uncaught_exception]

recognition:
  - phrases: [llama_model_load, llama_init_from_, "system_info: n_threads = ", "srv    load_model: ", "slot launch_slot_: ", ggml/src/]
    prefix: '\d{1,7}\.\d\d\.\d{3}\.\d{3} [DIWE] '
    commands: ['\bllama-(?:server|cli)(?:\.exe)?']
    command_marks: [llama-server, llama-cli]

spellings:
  model: [m]
  ctx_size: [c]
  n_gpu_layers: [ngl, gpu_layers]
  flash_attn: [fa]
  split_mode: [sm]
  cache_type_k: [ctk]
  cache_type_v: [ctv]
  model_draft: [md]
  ubatch_size: [ub]
  override_tensor: [ot]
  tensor_split: [ts]
  n_cpu_moe: [ncmoe]
  kv_unified: [kvu]

processes:
  launchers: ['(?:^|/)llama-server$']
  kernel_log_names: [llama]
  variables: [LLAMA_, GGML_]

signatures:
  - id: start-llama-cpp
    title: The server prints its system's features
    role: start
    requires:
      - event: {message: '^system_info: n_threads = '}
    examples:
      matches: ["0.00.012.893 I system_info: n_threads = 2 (n_threads_batch = 2) / 2 | CPU : SSE3 = 1 |"]

  - id: ready-llama-cpp
    title: The server is ready
    role: ready
    refines: ready-other-servers
    requires:
      - event:
          message:
            - '^(?:srv +\w+|main): (?:model loaded$|server is listening on )'
            - '(?:llama runner|llama-server) started in [\d.]+ seconds'
    examples:
      matches: ["0.01.772.900 I srv          main: model loaded"]

  - id: stop-llama-cpp
    title: The server was asked to stop
    role: stop
    requires:
      - event: {message: ['cleaning up before exit\.\.\.', '^Received second interrupt, terminating']}
    unless:  # It prints the same after a failed start.
      - event: {message: 'exiting due to (?:model loading|HTTP server) error'}
    examples:
      matches: ["0.05.580.204 I srv    operator(): operator(): cleaning up before exit..."]

options:
  separator: '-'

# Names and switches are from `llama-server --help` and ggml/src/ggml-cuda/ggml-cuda.cu.
features:
  - name: CUDA graphs
    sign: 'cuda_?graph|stream is capturing'
    when: &cuda '(?i)cuda|rocm|\bhip'
    only: [gpu-fault, gpu-runtime]
    odds: 50
    switches: [{set: {env.GGML_CUDA_DISABLE_GRAPHS: 1}, cost: Slower decoding.}]
  - name: flash attention
    sign: 'fattn|flash_attn_ext'
    odds: 46
    switches:
      - {unset: [flash_attn], needs: ['flash_attn=true']}  # Older builds take no value.
      - {set: {flash_attn: 'off'}, cost: A quantised V cache needs it.}
  - name: speculative decoding
    sign: 'speculative|draft|\bmtp'
    needs: [spec_type, model_draft]
    odds: 52
    switches: [{unset: [spec_*, model_draft]}]
  - name: split tensors
    needs: ['split_mode=row|tensor']
    odds: 51
    switches: [{set: {split_mode: layer}}]
  - name: a quantised KV cache
    needs: ['cache_type_k=q\d', 'cache_type_v=q\d']
    odds: 45
    switches: [{unset: [cache_type_k, cache_type_v], cost: The cache takes more memory.}]
  - name: a long context
    sign: 'ggml_nbytes|INT_MAX|n_ctx|kv_size'
    only: [code-defect, native-crash, gpu-fault, gpu-runtime]
    switches: [{do: Lower --ctx-size, to: make the KV cache and its tensors smaller}]
  - name: Vulkan's cooperative matrices
    when: '(?i)vulkan|vk::'
    only: [gpu-fault, gpu-runtime, native-crash]
    odds: 42
    switches: [{set: {env.GGML_VK_DISABLE_COOPMAT: 1}, cost: Slower prefill.}]
  - name: fused kernels
    when: *cuda
    only: [gpu-fault, gpu-runtime]
    odds: 34
    switches: [{set: {env.GGML_CUDA_DISABLE_FUSION: 1}}]
  - name: a mapped model file
    sign: 'mmap|SIGBUS|Bus error'
    switches: [{do: Add --no-mmap}]
  - name: repacked weights
    sign: 'repack'
    switches: [{do: Add --no-repack}]
  - name: the prompt cache
    sign: 'prompt_(cache|save|load)|state_seq_'
    switches: [{set: {cache_ram: 0}}]
  - name: the projector on the GPU
    sign: 'clip_|mtmd'
    only: [gpu-oom, gpu-fault, gpu-runtime, native-crash, code-defect]
    switches: [{do: Add --no-mmproj-offload}]
  - name: fitting to the GPU's memory
    sign: 'params_fit|GGML_SCHED_MAX'
    switches: [{set: {fit: 'off'}}]
  - name: large batches
    sign: 'n_ubatch|compute (pp )?buffer'
    odds: 40
    switches: &smaller [{do: Lower --ubatch-size, to: 'make each step, and its buffers, smaller'}]
  - name: context checkpoints
    sign: 'context checkpoint|create_check'
    only: [gpu-oom, host-resource, native-crash, code-defect]
    switches: [{set: {ctx_checkpoints: 0}, cost: More of a prompt is computed again.}]
  - name: the physical batch
    when: 'increase the physical batch size|requires n_ubatch >= n_tokens'
    odds: 101
    switches: [{do: Raise --ubatch-size and --batch-size, to: hold a whole input in one step}]
  - name: the GPU's share
    only: [gpu-oom]
    odds: 50
    switches:
      - {do: Lower --ctx-size, to: make the KV cache smaller}
      - {do: Lower --n-gpu-layers, to: keep more layers on the CPU}
  - name: large batches  # The driver resets a GPU whose step takes too long.
    when: 'DeviceLost|timed out and was terminated|GPU Hang|CommandBufferCallbackError'
    odds: 60
    switches: *smaller
  - name: many slots  # docs/multi-gpu.md
    only: [gpu-oom]
    needs: ['parallel=^([2-9]|\d\d)']
    odds: 57
    switches: [{do: Lower --parallel, to: keep fewer KV caches}]
  - name: peer-to-peer copies  # docs/multi-gpu.md
    needs: [env.GGML_CUDA_P2P]
    odds: 53
    switches: [{unset: [env.GGML_CUDA_P2P]}]
  - name: split tensors  # docs/multi-gpu.md
    sign: 'SPLIT_MODE_TENSOR|backend.meta|split_buffer|buffer_split'
    switches: [{set: {split_mode: layer}}]
  - name: the model's chat template
    sign: 'jinja|minja|chat.(template|pars)'
    when: '^(?!.*failed to open).'
    only: [code-defect, native-crash, model, configuration]
    switches: [{do: Give --chat-template-file a mended or newer template, to: render the messages another way}]
  - name: the build
    when: 'unknown (model architecture|pre-tokenizer|projector)|wrong number of tensors|missing tensor|invalid ggml type|has wrong shape|(invalid|unknown) argument: -'
    odds: 60
    switches: [{do: Update llama.cpp, to: take a model or an option that is newer than the build}]
  - name: the build  # docs/build.md
    when: 'no kernel image is available'
    odds: 85
    switches: [{do: Rebuild with this GPU's capability in CMAKE_CUDA_ARCHITECTURES, to: get kernels for it}]
  - name: the model's path
    when: 'failed to open .{0,300}No such file'
    odds: 80
    switches: [{do: Correct the path that the error names, to: name a file as the server itself sees it}]
