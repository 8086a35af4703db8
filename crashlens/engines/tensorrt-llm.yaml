name: TensorRT-LLM

logs:
  prefixes:
    # [TRT-LLM] [RANK 1] [E], and in C++ [TensorRT-LLM][ERROR]
    - starts: "["
      needs: "-LLM]"
      pattern: "\\[(?:TRT-LLM\\] |TensorRT-LLM\\](?=\\[))(?:\\[(?:MPI_Rank|RANK) (?P<rank>\\d{1,6})\\] )?\
        \\[(?P<level>[FEWIVD]|{LEVEL_WORDS})\\](?:\\[(?P<rank2>\\d{1,6})\\])?(?: \\[[a-z_][\\w ]{1,11}\\])?\
        (?: ?\\[RANK (?P<rank3>\\d{1,6})\\])? ?"
  status_marks: [num_scheduled_requests]
  status_figures:
    - 'iter = .{0,600}?num_scheduled_requests(?:: | = )(?P<running>{NUMBER})'
    - 'kv_cache_util = (?P<cache_use>{NUMBER})'

frames:
  starting: [create_py_executor]
  starting_words: [Failed to initialize executor, Executor worker returned error]
  serving: [_executor_loop, _update_requests]

recognition:
  - priority: 3
    packages: [tensorrt_llm]
    own_code: _torch/|executor/|llmapi/|commands/|serve/|runtime/|bench/|builder|__init__
    sure_prefix: '.{0,1000}\[(?:TRT-LLM\]|TensorRT-LLM\]\[)'
    image: nvcr.io/nvidia/tensorrt-llm/release
    banner: 'TensorRT[- ]LLM version: ({VERSION})'
    banner_marks: ["LLM version: "]
    report_label: tensorrt-llm
    commands: ['trtllm-serve(?: +serve)?']
    command_marks: [trtllm-serve]
    aliases: [trt-llm, trtllm]

spellings:
  ep_size: [moe_expert_parallel_size]
  kv_cache_config.free_gpu_memory_fraction: [kv_cache_free_gpu_memory_fraction, free_gpu_memory_fraction]

issue:
  title: "[Bug]: "
  headings:
    System Info: [environment]
    Reproduction: [launch]
    Expected behavior: [expected]
    actual behavior: [failure]
    additional notes: [advice]

processes:
  launchers: ['tensorrt_llm\.commands\.serve$', 'dynamo\.trtllm$', '(?:^|/)trtllm-serve$']
  worker_modules: [tensorrt_llm.llmapi.mgmn_worker_node]
  packages: [tensorrt_llm]
  variables: [TRTLLM_, TLLM_]

activities:
  requests: ['(_get_from_request_queue|_fetch_and_process_requests) ']
  loops: ['_executor_loop\w* ']
  work: ['(_executor_loop\w*|_forward_step) ']

signatures:
  - id: start-tensorrt-llm
    title: The server prints its version
    role: start
    requires:
      - event: {message: 'TensorRT[- ]LLM version: '}
    examples:
      matches: ["[TensorRT-LLM] TensorRT LLM version: 1.0.0"]

  - id: start-llm-args
    title: The server prints its arguments
    role: start
    requires:
      - event: {message: '^LLM Args:'}
    examples:
      matches: ["[TRT-LLM] [I] LLM Args:"]

options:
  file: the options file
  flags:
    kv_cache_config.free_gpu_memory_fraction: --kv_cache_free_gpu_memory_fraction
    tp_size: --tp_size
    pp_size: --pp_size
    ep_size: --ep_size
    max_batch_size: --max_batch_size
    max_num_tokens: --max_num_tokens
    max_seq_len: --max_seq_len
    max_beam_width: --max_beam_width
    backend: --backend
    host: --host
    port: --port
    trust_remote_code: --trust_remote_code

# Names and switches are from tensorrt_llm/llmapi/llm_args.py and commands/serve.py. The options file refuses a key
# that it does not know, and 1.0 renamed most of the PyTorch back end's.
features:
  - name: speculative decoding
    sign: 'speculat|eagle|\bmtp|_mtp|draft|spec_(sampler|metadata)'
    needs: [speculative_config]
    odds: 56
    switches: [{unset: [speculative_config], cost: Slower decoding.}]
  - name: CUDA graphs
    sign: 'cuda.?graph|cuda/graphs|stream is capturing|during capture|StreamCapture'
    odds: 50
    switches: [{do: 'Set cuda_graph_config: null in the options file', releases: &v1 '>=1.0.0rc2', cost: Slower decoding.}]
  - name: torch.compile
    sign: '_dynamo|inductor|_torch/compilation|piecewise'
    needs: [torch_compile_config]
    odds: 53
    switches: [{unset: [torch_compile_config]}]
  - name: the overlap scheduler
    sign: 'previous_batch|new_tokens_device'
    odds: 45
    switches: [{set: {disable_overlap_scheduler: true}, releases: *v1, cost: Lower throughput.}]
  - name: block reuse
    sign: 'reuse|kvCacheManager|evictionPolicy'
    odds: 41
    switches: [{set: {kv_cache_config.enable_block_reuse: false}, cost: Shared prompts are computed again.}]
  - name: the custom all-reduce
    sign: 'all_?reduce|mnnvl|userbuffers|lamport|ipc_?(utils|memory|nvls)|mcast'
    needs: ['tp_size=^([2-9]|\d\d)']
    odds: 44
    switches: [{set: {allreduce_strategy: NCCL}, releases: *v1, to: leave the all-reduce to NCCL}]
  - name: the autotuner
    sign: 'autotun|tactic'
    switches: [{set: {enable_autotuner: false}, releases: '>=1.0'}]
  - name: the MoE kernels
    sign: 'fused_moe|moe_?(runner|gemm)|blockScaleMoe|deep_?gemm'
    needs: ['moe_config.backend=^(?!cutlass|auto)']
    odds: 48
    switches:
      - {set: {moe_config.backend: CUTLASS}, releases: '>=1.0', to: use other MoE kernels}
      - {set: {moe_config.backend: TRTLLM}, releases: '>=1.0', to: use other MoE kernels, cost: On Blackwell only.}
  - name: the experts' all-to-all  # fused_moe/communication/communication_factory.py
    sign: 'fused_moe/communication/|deep_?ep|moe_?a2a|moe_?all_?to_?all'
    needs: [enable_attention_dp]
    switches: [{set: {env.TRTLLM_FORCE_COMM_METHOD: ALLGATHER}, releases: '>=1.2', cost: Lower throughput.}]
  - name: the NVFP4 GEMM kernels
    sign: 'nvfp4_?gemm|fp4_?gemm|cublaslt.?fp4'
    switches:
      - {do: 'Set nvfp4_gemm_config.allowed_backends to [cublaslt] or to [cutlass] in the options file', releases: '>=1.2', to: use other GEMM kernels}
  - name: the CuTe DSL GEMM kernels
    needs: &cute [use_cute_dsl_blockscaling_mm, use_cute_dsl_blockscaling_bmm]
    odds: 47
    switches: [{unset: *cute}]
  - name: the second KV-cache manager
    sign: 'kv_?cache_?manager_?v2'
    needs: [kv_cache_config.use_kv_cache_manager_v2]
    odds: 47
    switches: [{set: {kv_cache_config.use_kv_cache_manager_v2: false}, needs: ['kv_cache_config.use_kv_cache_manager_v2=true|auto']}]
  - name: the KV-cache connector
    sign: 'kv_?(cache_?)?connector|pyexecutor/connectors|lmcache|kvbm'
    needs: [kv_connector_config]
    odds: 50
    switches: [{unset: [kv_connector_config]}]
  - name: TensorRT-LLM's attention kernels
    sign: 'attention_?op|fmha|xqa|attention_backend/trtllm'
    switches: [{set: {attn_backend: FLASHINFER}, releases: *v1, to: use other attention kernels}]
  - name: FlashInfer's attention
    sign: 'attention_backend/flashinfer|Batch(Prefill|Decode)With'
    switches: [{set: {attn_backend: TRTLLM}, releases: *v1, to: use other attention kernels}]
  - name: FlashInfer's sampler
    sign: 'flashinfer[/._]sampl|sampling_utils_flashinfer'
    switches: [{set: {disable_flashinfer_sampling: true}, releases: '>=1.2,<1.3.0rc16'}]  # since removed
  - name: attention DP
    sign: 'attention_dp|\badp'
    needs: [enable_attention_dp]
    odds: 46
    switches: [{unset: [enable_attention_dp]}]
  - name: chunked prefill
    sign: 'chunked.?(prefill|context)'
    needs: [enable_chunked_prefill]
    odds: 42
    switches: [{unset: [enable_chunked_prefill]}]
  - name: a quantised KV cache
    sign: 'fp[48].{0,8}kv|kv.{0,8}fp[48]'
    needs: ['kv_cache_config.dtype=fp', 'kv_cache_dtype=fp']
    odds: 43
    switches: [{unset: [kv_cache_config.dtype, kv_cache_dtype]}]
  - name: the host cache
    sign: 'TransferManager|offload|onboard'
    needs: [kv_cache_config.host_cache_size]
    odds: 47
    switches: [{unset: [kv_cache_config.host_cache_size]}]
  - name: LoRA
    sign: '(?<![a-z])lora|peft'
    needs: [lora_config]
    odds: 46
    switches: [{unset: [lora_config], cost: Merge the adapter into the model first.}]
  - name: disaggregation
    sign: 'transceiver|\bucx|nixl'
    needs: [cache_transceiver_config]
    odds: 40
    switches: [{do: 'Choose the other of UCX and NIXL as cache_transceiver_config.backend', to: move the KV cache another way}]
  - name: programmatic dependent launch
    odds: 34
    only: [gpu-fault, hang]
    switches: [{set: {env.TRTLLM_ENABLE_PDL: 0}}]
  - name: the built engine
    sign: 'deserializ|/plugins/|a \+ length|engine plan'
    only: [native-crash, model, environment, code-defect]
    switches: [{do: Rebuild the engine with the release that serves it, to: make its plugins fit the runtime}]
  - name: tensor parallelism
    sign: 'divisible|shape|load_weight'
    needs: ['tp_size=^([2-9]|\d\d)']
    switches: [{do: Lower --tp_size, to: cut the layers into parts that fit}]
  - name: guided decoding
    sign: 'guided_decod|xgrammar|llguidance'
    needs: [guided_decoding_backend]
    switches: [{unset: [guided_decoding_backend]}]
  - name: the memory that is left
    when: 'CUBLAS_STATUS_(NOT_INIT|ALLOC|EXECUTION)|CUDNN_STATUS_(NOT_INIT|INTERNAL)|unhandled cuda error'
    odds: 53
    only: [gpu-runtime, communication]
    switches: [{do: Lower --kv_cache_free_gpu_memory_fraction, to: leave the libraries room for their own buffers}]
  - name: the memory that is left
    when: &exhausted '(?i)out.?of.?memory'
    only: [gpu-oom]
    odds: 57
    switches:
      - {do: Lower --kv_cache_free_gpu_memory_fraction, to: leave room beside the KV cache}
      - {do: Lower --max_num_tokens, to: 'make each step, and its buffers, smaller'}
  - name: parallel loading  # NVIDIA's troubleshooting page for DGX Spark
    when: *exhausted
    sign: 'load_weights'
    only: [gpu-oom, host-resource]
    switches: [{set: {env.TRT_LLM_DISABLE_LOAD_WEIGHTS_IN_PARALLEL: 1}, to: load one module at a time}]
  - name: large batches
    when: 'invalid configuration argument|too many resources|32.bit index|int32.{0,20}overflow'
    odds: 60
    switches: [{do: Lower --max_num_tokens, to: 'make each step, and its buffers, smaller'}]
