name: vLLM

logs:
  prefixes:
    # INFO 03-02 10:00:00 [core.py:58]
    - starts: TDINSWECF
      pattern: '{LEVEL} {1,4}(?P<stamp>(?:\d\d-)?\d\d-\d\d {CLOCK})(?: \[?{SOURCE}\]| - [\d:]{7,9} -)?(?: |$)'
  status_marks: [generation throughput, "Processed prompts:"]
  status_figures:
    - 'Running: (?P<running>{NUMBER})'
    - '(?:Waiting|Pending): (?P<waiting>{NUMBER})'
    - 'GPU KV cache usage: (?P<cache_percent>{NUMBER})%'
    - 'generation throughput: (?P<throughput>{NUMBER})'
    - 'Processed prompts: +(?P<done>\d{1,3})%'
  waits: [No available shared memory broadcast block, core engine proc(s) to, Waiting for creating a placement group]
  stall_marks: [" 0.0 tokens/s, Running: "]
  probe_paths: [load, server_info]
  deaths:
    - needs: engine core exited unexpectedly
      pattern: '(?P<label>engine core) exited unexpectedly'
    - needs: failed core proc
      pattern: 'Failed core proc\(s\): \{.(?P<label>\w{1,40}).: {CODE}'
  batches:
    - needs: SchedulerOutput(
      pattern: 'NewRequestData\(req_id=(?P<id>[^,]{1,200}),prompt_token_ids_len=(?P<prompt>\d{1,9})'
    - needs: SchedulerOutput(
      pattern: 'RequestData\(req_id=(?P<id>[^,]{1,200}),(?:(?!req_id).){0,9000}?num_computed_tokens=(?P<computed>\d{1,9})'
    - needs: SchedulerOutput(
      pattern: 'CachedRequestData\(req_ids=\[(?P<id>[^]\[]*)\](?:(?!CachedRequestData).)*?num_computed_tokens=\[(?P<computed>(?:\d{1,9},? ?)*+)\](?:, ?num_output_tokens=\[(?P<output>(?:\d{1,9},? ?)*+)\])?'
    - needs: SchedulerOutput(
      within: '\bnum_scheduled_tokens=\{[^}]*'
      pattern: '[{ ](?P<id>[^\s{,]{1,200}): (?P<scheduled>\d{1,9})'

frames:
  starting:
    [init_device, profile_run, determine_num_available_blocks, determine_available_memory, _initialize_kv_caches,
     capture_model, compile_or_warm_up_model, from_engine_args, from_vllm_config, create_engine_config,
     wait_for_engine_startup, _dummy_run, _dummy_sampler_run, initialize_from_config, create_server_socket, init_app_state,
     validate_parsed_serve_args, build_async_engine_client, _init_executor, initialize_cache, from_cli_args]
  serving: [run_busy_loop, worker_busy_loop, run_engine_loop, engine_step, step_async, _run_engine, add_request,
    create_chat_completion, create_completion, output_handler, execute_model, sample_tokens, schedule, update_from_output,
    wake_up]
  starting_words: ['Error executing method .?(?:init_|load_model|determine_|initialize_)', raised in its creation task]
  serving_words: [EngineDeadError, EngineCore encountered a fatal, Dumping input data, Background loop, Engine background task failed]
  background: [_report_usage_worker]
  request_files: [/tool_parsers/, /chat_utils.py, /harmony_utils.py]

recognition:
  - priority: 1  # The others borrow its layers, so only its engine's own code proves it.
    packages: [vllm]
    own_code: v1/|engine/|entrypoints/|executor/|worker/
    shared_code: model_executor/|distributed/|attention/|config|platforms/|transformers_|_|utils
    labels: [EngineCore, APIServer, VllmWorker, Worker_]
    prefix: '(?:INFO|WARNING|ERROR) \d\d-\d\d \d\d:\d\d:\d\d \[?\w+\.py:\d+\]'
    banner: '(?:vLLM (?:API )?server|█ ) version ({VERSION})'
    banner_marks: ["server version ", "█  version "]
    report_label: vllm version
    commands:
      - 'vllm +serve|vllm\.entrypoints\.cli\.main +serve|dynamo\.vllm'
      - 'vllm[./]entrypoints[./](?:openai[./])?(?:api_server|run_batch)(?:\.py)?'
    command_marks: [vllm serve, vllm.entrypoints., "/api_server.py ", vllm-openai]
    image: vllm/vllm-openai
    image_command: vllm serve

spellings:
  model: [model_tag]
  quantization: [q]
  enable_chunked_prefill: [chunked_prefill_enabled]
  speculative_config.num_speculative_tokens: [speculative_config.num_spec_tokens]
  gpu_memory_utilization: [gpu_memory_util]

issue:
  title: "[Bug]: "
  headings: {Your current environment: [environment], "🐛 Describe the bug": [failure, launch, advice]}

processes:
  launchers: ['vllm\.entrypoints\.', 'dynamo\.vllm$']
  commands: [vllm serve]
  worker_titles: ["VLLM::"]
  frontend_labels: [EngineCore, ApiServer, APIServer, DPEngine]
  numbered_labels: ['VllmWorker-(\d{1,6})']
  expert_labels: [Worker]
  packages: [vllm]
  variables: [VLLM_]

activities:
  requests:
    - '_process_input_queue '
    - '(dequeue|recv|acquire_read) .* < (worker_busy_loop|run_busy_loop) '
    - '(broadcast_tensor_dict|_get_worker_input_from_broadcast) .* < (_get_worker_input_from_broadcast|prepare_input) '
    - '(poll|recv\w*) .* < (run_engine_loop|run_busy_loop) '
    - '_run_worker_process \(.*multiproc_worker_utils\.py\)$'
  loops: ['(\w*busy_loop|run_engine_loop) ']
  polling: ['(should_warn|timeout_ms|get_metadata) ', '\S+ \((.*/)?shm_broadcast\.py']
  collective: ['\S+ \((.*/)?(pynccl\w*|custom_all_reduce\w*|shm_broadcast)\.py\)']
  work: ['execute_model ']
  steps: ['(step|step_with_batch_queue) \(.*engine/core\.py\)', 'sample_tokens ']

signatures:
  - id: start-banner
    title: The server prints its version
    role: start
    requires:
      - event: {message: 'vLLM (API )?server version '}
    examples:
      matches: ["INFO 03-02 10:00:00 [api_server.py:840] vLLM API server version 0.9.2"]

  - id: start-vllm
    title: The server prints its arguments
    role: start
    requires:
      - event: {message: 'non-default args: '}
    examples:
      matches: ["INFO 03-02 10:00:00 [utils.py:233] non-default args: {'model': 'm'}"]

  - id: start-engine
    title: The engine starts
    role: start
    requires:
      - event: {message: 'Initializing (an|a V0|a V1) LLM engine'}
    examples:
      matches: ["INFO 03-02 10:00:00 [core.py:58] Initializing a V1 LLM engine (v0.9.2) with config: model='m'"]

  - id: ready-engine
    title: The engine is built
    role: ready
    requires:
      - event: {message: ['init engine \(profile, create kv cache, warmup model\) took', 'Graph capturing finished in ']}
    examples:
      matches: ["INFO 03-02 10:01:00 [core.py:172] init engine (profile, create kv cache, warmup model) took 41.20 seconds"]

  - id: stop-vllm
    title: The server was asked to stop
    role: stop
    requires:
      - event: {message: 'Shutting down FastAPI HTTP server'}
    examples:
      matches: ["INFO 03-02 11:00:00 [launcher.py:80] Shutting down FastAPI HTTP server."]

options:
  separator: '-'
  flags: {tp_size: --tensor-parallel-size, dp_size: --data-parallel-size, pp_size: --pipeline-parallel-size}
  negates: true
  nests: true
  assumed_from: 0.6.5
  patched_from: '0.12'
  renamed:
    - [attention_backend, env.VLLM_ATTENTION_BACKEND]
    - [all2all_backend, env.VLLM_ALL2ALL_BACKEND]
    - [attention_config.flash_attn_version, env.VLLM_FLASH_ATTN_VERSION]
    - [attention_config.use_trtllm_attention, env.VLLM_USE_TRTLLM_ATTENTION]
    - [compilation_config.mode, compilation_config.level]
    - [compilation_config.pass_config.fuse_allreduce_rms, compilation_config.pass_config.enable_fi_allreduce_fusion]

# Names and switches are from vllm/engine/arg_utils.py, vllm/config/ and vllm/envs.py.
features:
  - name: speculative decoding
    sign: 'spec_decode|speculat|eagle|\bmtp|_mtp|draft|rejection_sampl|propose|medusa|dflash'
    needs: [speculative_config, speculative_model, spec_method]
    odds: 56
    switches: &no_drafts [{unset: [speculative_*, spec_*, num_speculative_tokens, ngram_*], cost: Slower decoding.}]
  - name: CUDA graphs
    sign: 'cuda_?graph|cuda graph|cuda/graphs|hipgraph|acl_?graph|stream is capturing|during capture|StreamCapture|in capture'
    unless: [enforce_eager, 'device=cpu']
    odds: 50
    switches:
      - {set: {enforce_eager: true}, to: run without CUDA graphs and compilation, cost: Slower decoding.}
      - {set: {compilation_config.cudagraph_mode: PIECEWISE}, to: keep attention out of the graphs}
  - name: full CUDA graphs
    needs: ['compilation_config.cudagraph_mode=FULL']
    unless: [enforce_eager]
    odds: 41
    only: [gpu-fault, hang]
    switches: [{set: {compilation_config.cudagraph_mode: PIECEWISE}, to: keep attention out of the graphs}]
  - name: the compile cache
    sign: 'torch_compile_cache|compilation/caching.py in (?!__call__)|(standalone|aot)_compile.py in (load|deserial|save)|PicklingError|codecache.py in (load|_load)'
    switches: [{set: {env.VLLM_DISABLE_COMPILE_CACHE: 1}, to: compile afresh, cost: A slower start.}]
  - name: torch.compile
    sign: '_dynamo(?!/eval_frame)|_inductor(?!/(output_code|utils|standalone))|compilation/(backends|compiler_interface|passes|\w*fusion)|BackendCompilerFailed|torch\.compile|symbolic_shapes|Tried to erase Node|torch/fx/'
    unless: [enforce_eager]
    switches:
      - {set: {enforce_eager: true}, to: run without compilation and CUDA graphs, cost: Slower decoding.}
      - {set: {compilation_config.mode: 0}}
  - name: the fused all-reduce
    sign: 'allreduce_(rms_)?fusion|collective_fusion|trtllm_(mnnvl_)?(ar\b|allreduce)|flashinfer[/.]comm|flashinfer_all_reduce'
    switches:
      - {set: {compilation_config.pass_config.fuse_allreduce_rms: false}}
      - {set: {env.VLLM_ALLREDUCE_USE_FLASHINFER: 0}, to: run without FlashInfer's all-reduce}
  - name: symmetric memory
    sign: 'symm_?mem|symmetric_?memory|multimem'
    switches: [{set: {env.VLLM_ALLREDUCE_USE_SYMM_MEM: 0}}]
  - name: the custom all-reduce
    sign: 'custom_?all_?reduce|custom_ar\b|cross_device_reduce|quick_?(all_)?reduce|can_actually_p2p|p2p_access'
    needs: ['tp_size=^([2-9]|\d\d)']
    switches: &nccl_only [{set: {disable_custom_all_reduce: true}, to: leave the all-reduce to NCCL}]
  - name: the custom all-reduce  # It raises no exception in other code.
    needs: ['tp_size=^([2-9]|\d\d)']
    unless: ['device=cpu']
    only: [gpu-fault, gpu-runtime, native-crash, hang]
    odds: 46
    switches: *nccl_only
  - name: asynchronous scheduling
    sign: 'async_sched|async.scheduling|batch_queue|async_?output|Async\w*RunnerOutput|sampled_token_ids|output_placeholders'
    serves: true
    odds: 38
    switches:  # It is off by default before 0.14.
      - {set: {async_scheduling: false}, releases: '>=0.14', cost: Lower throughput.}
      - {unset: [async_scheduling], needs: [async_scheduling], cost: Lower throughput.}
  - name: prefix caching
    sign: 'prefix_?(cach|prefill)|prefix cach(?!e hit rate)|block_pool|kv_cache_(manager|coordinator)|cache_hit|computed_blocks|block_hash|evictor|mamba_(copy|utils|cache_mode)|context_attention_fwd|mma -> mma'
    serves: true
    odds: 37
    switches: &no_prefixes [{set: {enable_prefix_caching: false}, cost: Shared prompts are computed again.}]
  - name: prefix caching  # For recurrent layers it is another, younger code path.
    sign: 'mamba|causal_conv1d|gdn_attn|gated_delta'
    needs: [enable_prefix_caching]
    unless: ['enable_prefix_caching=false']
    only: [gpu-fault, code-defect]
    switches: *no_prefixes
  - name: prefix caching  # These models have recurrent layers.
    needs: ['model=qwen3[._-]?([5-9]|next|coder-next)(?!\d*b)|nemotron-?(h|3)|kimi-(linear|k3)|jamba|mamba|granite-4']
    unless: ['enable_prefix_caching=false']
    when: '.'
    only: [gpu-fault, code-defect]
    odds: 51
    switches: *no_prefixes
  - name: chunked prefill
    sign: 'chunked.prefill|chunked_context|prefix_prefill|_compute_prefill_context'
    switches: [{set: {enable_chunked_prefill: false}, cost: A whole prompt must fit in one batch.}]
  - name: cascade attention
    sign: 'cascade'
    switches: [{set: {disable_cascade_attn: true}}]
  - name: FlashInfer's sampler
    sign: 'flashinfer[/._]sampl|topk_topp_sampler|sampling_from_probs|SamplingFromProb|cached_ops/sampling'
    switches: &no_sampler [{set: {env.VLLM_USE_FLASHINFER_SAMPLER: 0}}]
  - name: FlashInfer's sampler  # It is what a default launch compiles first.
    when: 'FlashInfer requires|Could not find nvcc|Ninja build failed'
    only: [environment]
    odds: 70
    switches: *no_sampler
  - name: FlashInfer's autotuner
    sign: 'flashinfer.{0,12}autotun'
    switches: [{set: {enable_flashinfer_autotune: false}}]
  - name: FlashInfer's workspace
    when: 'Buffer overflow when allocating memory|[Ii]ncrease the workspace'
    odds: 84
    switches: [{set: {env.VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE: 1073741824}, to: give FlashInfer 1 GiB of workspace}]
  - name: FlashInfer's MoE kernels
    sign: 'flashinfer\w*moe|flashinfer[/.]fused_moe|trtllm\w*moe|experts/(flashinfer|trtllm)|cutlass_fused_moe|trtllm_batched_gemm'
    chosen: '(flashinfer|trtllm).*moe'
    odds: 48
    switches:
      - {set: {moe_backend: cutlass}, needs: ['model=fp4', 'quantization=fp4'], to: use other MoE kernels}
      - {set: {moe_backend: triton}, to: use other MoE kernels}
      - {set: {env.VLLM_USE_FLASHINFER_MOE_FP4: 0}, needs: ['model=fp4', 'quantization=fp4']}
      - {set: {env.VLLM_USE_FLASHINFER_MOE_FP8: 0}}
  - name: the MoE kernels
    sign: 'fused_?moe(?!/layer\.py in (\w*load|_load))|MoEMethod|moe.(backend|kernel)|fused_experts|Hidden size mismatch'
    only: [gpu-fault, gpu-runtime, code-defect, environment]
    switches: [{do: Choose another --moe-backend, to: use other MoE kernels}]
  - name: DeepGEMM
    sign: 'deep_?gemm'
    chosen: 'deep_?gemm'
    odds: 42
    switches: [{set: {env.VLLM_USE_DEEP_GEMM: 0}, cost: Slower FP8; sparse attention cannot do without it.}]
  - name: CUTLASS's MoE kernels
    sign: 'cutlass_moe|cutlass_fp4_(moe|group)|grouped_mm'
    switches: [{set: {moe_backend: marlin}, to: use other MoE kernels}]
  - name: the GEMM kernels
    sign: 'cutlass_(scaled|gemm)|scaled_mm|mm_mxfp8|mm_fp4|fp4_gemm|machete|flashinfer[/.]gemm|bmm_fp8'
    switches:
      - {set: {linear_backend: marlin}, to: use other GEMM kernels}
      - {set: {env.VLLM_NVFP4_GEMM_BACKEND: marlin}, needs: ['model=fp4', 'quantization=fp4'], to: use other GEMM kernels}
  - name: a forced quantisation
    sign: 'scaled_mm|cutlass_gemm|quantization/|quantization method'
    needs: [quantization]
    switches: [{unset: [quantization], needs: [quantization], to: let the checkpoint say how it is quantised}]
  - name: Marlin
    sign: 'marlin'
    switches:
      - {set: {quantization: awq}, needs: ['quantization=awq_marlin', 'model=awq'], to: use the plain AWQ kernels}
      - {set: {quantization: gptq}, needs: ['quantization=gptq_marlin', 'model=gptq'], to: use the plain GPTQ kernels}
      - {set: {moe_backend: triton}, to: use other MoE kernels}
  - name: AITER's MoE kernels
    sign: 'aiter\w*moe|aiter[/.]\w*moe|ck_moe|device_gemm'
    switches: [{set: {env.VLLM_ROCM_USE_AITER_MOE: 0}}]
  - name: AITER
    sign: '(?<![a-z_])aiter(?!\()|_aiter(?!_)|rocm_aiter|composable_kernel'
    needs: [env.VLLM_ROCM_USE_AITER]
    odds: 52
    switches: [{set: {env.VLLM_ROCM_USE_AITER: 0}}]
  - name: ROCm's padded weights
    sign: 'fp8.{0,12}padding|maybe_pad_(fp8_)?weight'
    switches: [{set: {env.VLLM_ROCM_FP8_PADDING: 0}}, {set: {env.VLLM_ROCM_MOE_PADDING: 0}}]
  - name: the shared experts' own stream
    sign: 'shared_experts_stream'
    switches: [{set: {env.VLLM_DISABLE_SHARED_EXPERTS_STREAM: 1}}]
  - name: the fused grouped top-k
    sign: 'grouped_topk|noaux_?tc'
    switches: [{set: {env.VLLM_USE_FUSED_MOE_GROUPED_TOPK: 0}}]
  - name: the packed recurrent decode
    sign: 'packed_(recurrent_)?decode'
    switches: [{set: {env.VLLM_ENABLE_FLA_PACKED_RECURRENT_DECODE: 0}}]
  - name: ROCm's skinny GEMM
    sign: 'wvSplitK|LLMM1|skinny_gemm'
    switches: [{set: {env.VLLM_ROCM_USE_SKINNY_GEMM: 0}}]
  - name: ROCm's Triton attention
    sign: 'triton_flash_attention'
    switches: [{set: {env.VLLM_USE_TRITON_FLASH_ATTN: 0}}]
  - name: FlashInfer's gated-delta kernels
    sign: 'gdn_prefill|flashinfer.{0,20}(gdn|delta_rule)|fi_chunk_gated'
    switches: [{set: {gdn_prefill_backend: triton}}]
  - name: TensorRT-LLM's attention kernels
    sign: 'trtllm_(batch|paged|ragged|prefill|decode)|TllmGenFmha|fmhaRunner|\bxqa'
    switches: [{set: {attention_config.use_trtllm_attention: false}}]
  - name: the MLA kernels
    sign: 'flash_?mla(?!_sparse)|cutlass_mla|flash(infer|attn)_mla(?!_sparse)'
    switches: [{set: {attention_backend: TRITON_MLA}, to: use other MLA kernels}]
  - name: FlashInfer's attention
    sign: 'backends/flashinfer|flashinfer[/.](prefill|decode)|Batch(Prefill|Decode)With|(?<!\.)flashinfer(?![\w/.-])|paged_kv_ind|qo_indptr'
    needs: ['attention_backend=flashinfer$', 'env.VLLM_ATTENTION_BACKEND=flashinfer$']
    chosen: 'flashinfer.? (attention )?backend'
    odds: 45
    switches: &other_attention
      - {set: {attention_backend: TRITON_ATTN}, releases: '>=0.11', to: use other attention kernels}
      - {set: {attention_backend: XFORMERS}, releases: '<0.11', to: use other attention kernels}
  - name: the vision encoder's attention
    sign: 'vit_attn|vit_flash|mm_encoder_att|ViT\b|headdim not being a multiple'
    switches: [{set: {mm_encoder_attn_backend: TORCH_SDPA}, to: use PyTorch's attention in the vision encoder}]
  - name: FlashAttention 3 and 4
    sign: '_vllm_fa[34]|flash.attention/hopper|flash_attn[/.]cute|scheduler_metadata'
    switches: [{set: {attention_config.flash_attn_version: 2}, to: use FlashAttention 2}]
  - name: FlashAttention
    sign: 'flash_?attn|flash.?attention|_vllm_fa2|flash_fwd'
    switches: *other_attention
  - name: the other attention kernels
    sign: 'triton_(attn|unified_attention)|kernel_unified_attention|flex_attention|xformers'
    switches: [{set: {attention_backend: FLASH_ATTN}, to: use other attention kernels, cost: It needs Ampere or newer.}]
  - name: a quantised KV cache
    sign: 'kv.cache.dtype|fp8.{0,8}kv|kv.{0,8}fp8|fp8e[45]|[kv]_scale|turboquant|same dtype.{0,40}Float8|query and key must have'
    needs: ['kv_cache_dtype=fp|int|quant']
    odds: 44
    switches: &plain_cache [{unset: [kv_cache_dtype], cost: The cache holds half as many tokens.}]
  - name: LoRA
    sign: '(?<![a-z])lora|punica|[bs]gmv'
    needs: [enable_lora]
    odds: 46
    switches: [{unset: [enable_lora, lora_modules], cost: Merge the adapter into the model first.}]
  - name: KV transfer and offloading
    sign: 'kv_connector|kv_transfer|kv_offload|nixl|lmcache|mooncake'
    needs: [kv_transfer_config, kv_offloading_size]
    odds: 53
    switches: [{unset: [kv_transfer_config, kv_offloading_*]}]
  - name: the all-to-all kernels
    sign: 'deep_?ep|pplx|nvshmem|all2all|alltoall|\bmori\b'
    needs: ['all2all_backend=^(?!allgather|naive|auto|null)', 'env.VLLM_ALL2ALL_BACKEND=^(?!allgather|naive)']
    odds: 50
    switches: [{set: {all2all_backend: allgather_reducescatter}, to: exchange tokens over NCCL}]
  - name: expert load balancing
    sign: 'eplb'
    needs: [enable_eplb]
    odds: 47
    switches: [{unset: [enable_eplb, eplb_config]}]
  - name: dual-batch overlap
    sign: 'ubatch|\bdbo'
    needs: [enable_dbo]
    odds: 50
    switches: [{unset: [enable_dbo]}]
  - name: expert parallelism
    sign: 'expert_map|expert.parallel|prepare_finalize'
    needs: [enable_expert_parallel]
    odds: 40
    switches: [{unset: [enable_expert_parallel]}]
  - name: pipeline parallelism
    sign: "empty_intermediate_tensors'|(send|recv)_tensor_dict|PPMissingLayer|pipeline.parallel"
    needs: ['pp_size=^([2-9]|\d\d)']
    odds: 39
    switches: [{do: Replace --pipeline-parallel-size with a larger --tensor-parallel-size}]
  - name: Ray
    sign: 'ray/(dag|experimental)|compiled_dag|ray_(distributed_|gpu_)?executor'
    only: [hang, code-defect, communication, native-crash]
    switches: [{do: 'On one node, set --distributed-executor-backend mp'}]
  - name: the multimodal cache
    sign: 'multimodal/cache|mm_(input_)?cache|mm_hash|shm_object_storage'
    switches: [{set: {mm_processor_cache_gb: 0}}, {set: {disable_mm_preprocessor_cache: true}}]
  - name: images that span two steps
    when: 'masked_scatter|exceeds the pre-allocated encoder cache'
    only: [gpu-fault, code-defect, configuration, request]
    odds: 77
    switches: [{do: Raise --max-num-batched-tokens, to: hold a whole image or video in one step}]
  - name: a server on a follower node
    when: 'on follower node'
    odds: 84
    switches: [{set: {headless: true}, to: run only workers on the nodes after the first}]
  - name: a data-parallel vision encoder
    sign: 'dp_sharded|mm_encoder_tp'
    needs: ['mm_encoder_tp_mode=data']
    switches: [{unset: [mm_encoder_tp_mode]}]
  - name: the multimodal encoder
    sign: 'embed_multimodal|get_multimodal_embeddings|multimodal/profiling|_process_(image|video)_input|dummy_(mm|inputs)'
    switches: &fewer_images [{do: Lower --limit-mm-per-prompt, to: take fewer images and videos or none}]
  - name: the multimodal encoder
    sign: 'embed_multimodal|get_multimodal_embeddings|_process_(image|video)_input|vision|visual|siglip|_vit\b'
    only: [gpu-oom]
    switches: *fewer_images
  - name: XGrammar
    sign: 'xgrammar|grammar_matcher'
    switches:
      - {set: {structured_outputs_config.backend: guidance}}
      - {set: {guided_decoding_backend: outlines}}
      - {install: xgrammar}
  - name: the tool-call parser
    sign: 'tool_parser'
    switches: [{do: Choose the --tool-call-parser that the model's card names, to: parse its calls another way}]
  - name: the reasoning parser
    sign: 'reasoning.?parser|think (start|end)'
    switches: [{unset: [reasoning_parser], cost: The reasoning stays in the answer.}]
  - name: Mistral's own format
    sign: 'mistral_common|tokenizers/mistral|MistralTokenizer|tekken|params\.json|consolidated'
    only: [model, code-defect, configuration]
    switches:
      - {do: 'Give --tokenizer-mode, --config-format and --load-format the format that the model''s card names', to: read its files one way}
  - name: the address that it chose
    sign: 'zmq|TCPStore|(client|server) socket|get_ip|get_open_port|placement.group'
    when: '^(?!.*already in use).'
    only: [communication, hang]
    switches: [{do: Set VLLM_HOST_IP on each node, to: give the address by which the others reach it}]
  - name: NIXL's port
    when: 'ZMQError: Address already in use'
    needs: ['kv_transfer_config=nixl']
    odds: 84
    switches: [{do: Give each worker its own VLLM_NIXL_SIDE_CHANNEL_PORT, to: keep their handshakes apart}]
  - name: unpinned memory  # It is the default under WSL.
    when: 'UVA is not available|requires? (UVA|pin.memory)'
    odds: 84
    switches: [{set: {env.VLLM_WSL2_ENABLE_PIN_MEMORY: 1}, to: pin memory under WSL 2}]
  - name: forked workers
    sign: 'forked|cuda.{0,20}initialization (error|failed)'
    switches: [{set: {env.VLLM_WORKER_MULTIPROC_METHOD: spawn}, to: start each worker afresh}]
  - name: context parallelism
    sign: '(?<![a-z])[dp]cp(?![a-z])|context.parallel'
    needs: ['decode_context_parallel_size=^([2-9]|\d\d)', 'dcp=^[2-9]']
    odds: 51
    switches: [{unset: [decode_context_parallel_size, dcp]}]
  - name: the hybrid KV cache manager
    sign: 'hybrid.kv|HybridKVCache|unify_\w*page_size'
    switches: [{set: {disable_hybrid_kv_cache_manager: true}}]
  - name: sleep mode
    sign: 'cumem\.py|cumem_allocator|in (sleep|wake_up)'
    needs: [enable_sleep_mode]
    odds: 40
    switches: [{unset: [enable_sleep_mode]}]
  - name: CPU offloading
    sign: 'offloader\S* in (?!wrap)|cpu.offload.gb'
    needs: [cpu_offload_gb]
    odds: 48
    switches: [{unset: [cpu_offload_gb]}]
  - name: the streaming loaders
    sign: 'fastsafetensors|runai|tensorizer|instanttensor'
    switches: [{unset: [load_format, model_loader_extra_config]}]
  - name: multi-step scheduling
    sign: 'multi_step|advance_step'
    needs: ['num_scheduler_steps=^([2-9]|\d\d)']
    odds: 52
    switches: [{unset: [num_scheduler_steps]}]
  - name: the V2 model runner
    sign: 'v1/worker/gpu/|\bUVA\b|model.runner.v2|v2.model.runner'
    switches: [{set: {env.VLLM_USE_V2_MODEL_RUNNER: 0}}]
  - name: the V1 engine
    odds: 41
    switches: [{set: {env.VLLM_USE_V1: 0}, releases: '>=0.8,<0.11'}]
  - name: the step's time limit
    when: 'RPC call to \w+ timed out'
    odds: 49
    switches:
      - {set: {env.VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS: 1800}, to: 'let a slow step, such as one that compiles, finish'}
  - name: the context's length
    when: '(?:estimated maximum model length is |can be stored in KV cache \()(\d{1,9})'
    odds: 90
    switches: [{set: {max_model_len: '\1'}, to: fit the KV cache}]
  - name: a context beyond the model's
    when: 'out of bounds|device-side assert|illegal memory access'
    needs: [env.VLLM_ALLOW_LONG_MAX_MODEL_LEN]
    odds: 77
    switches: [{do: Lower --max-model-len to the positions in the model's config.json, to: stay inside its tables}]
  - name: tensor parallelism
    sign: 'divisible|in divide|exceeds dimension size|in \w*weight_loader|in load_\w+_weight'
    needs: ['tp_size=^([2-9]|\d\d)']
    switches: [{do: Lower --tensor-parallel-size, to: cut the layers into parts that fit}]
  - name: the data type
    sign: '^(?!.*(Float8|FakeTensor)).*(b?float16|\bHalf\b|same dtype|scalar.type)'
    only: [code-defect, configuration, gpu-runtime, native-crash]
    switches: [{do: 'Set --dtype to the other of bfloat16 and float16', to: match the checkpoint and the kernels}]
  - name: large batches
    odds: 30
    only: [gpu-fault, gpu-runtime, gpu-oom]
    switches: &smaller [{do: Lower --max-num-batched-tokens, to: 'make each step, and its buffers, smaller'}]
  - name: large batches  # A grid or an index has outgrown its type.
    when: &grid 'invalid configuration argument|too many resources|32.bit index|int32.{0,20}overflow'
    odds: 60
    switches: *smaller
  - name: many sequences
    when: *grid
    odds: 59
    switches: &fewer [{do: Lower --max-num-seqs, to: run and capture smaller batches}]
  - name: the batch's limit
    when: 'out of considered ranges|num_(actual_)?tokens.{0,40}(exceed|<=|>)'
    odds: 79
    switches: [{do: Raise --max-num-batched-tokens, to: hold a step with its draft and image tokens}]
  - name: many sequences
    sign: '_dummy_sampler_run|capture_model|Buffer overflow when'
    only: [gpu-fault, gpu-runtime]
    switches: *fewer
  - name: large graphs
    sign: 'batch_size <= \d|cudagraph_capture_size|capture size'
    switches: [{do: Change --max-cudagraph-capture-size, to: capture only batches that the kernels take}]
  - name: the memory that is left
    when: '(?i)out.of.(memory|resources)'
    only: [gpu-oom]
    odds: 45
    switches:
      - {do: Lower --gpu-memory-utilization, to: leave room beside the KV cache}
      - {do: Lower --max-model-len, to: need less memory for one request}
  - name: offloaded weights
    sign: 'in (create_weights|process_weights_after_loading)'
    only: [gpu-oom]
    switches: [{do: Raise --cpu-offload-gb, to: keep some weights in host memory, cost: Much slower.}]
  - name: the memory that is left
    when: 'CUBLAS_STATUS_(NOT_INIT|ALLOC|EXECUTION)|CUDNN_STATUS_(NOT_INIT|INTERNAL)|unhandled cuda error|NVML_SUCCESS'
    odds: 55
    only: [gpu-runtime, communication]
    switches: [{do: Lower --gpu-memory-utilization, to: leave the libraries room for their own buffers}]
  - name: the CPU's KV cache
    when: '\bKilled\b|SIGKILL'
    needs: ['device=cpu', env.VLLM_CPU_KVCACHE_SPACE]
    only: [host-resource]
    odds: 58
    switches: [{do: Lower VLLM_CPU_KVCACHE_SPACE, to: take less host memory}]
  - name: the attention kernels  # They are the ones most often built for a few GPUs only.
    when: 'no kernel image|(?i:unsupported (gpu )?arch|unsupported compute capab|only .{0,20}\bSM ?\d|(requires|supported on) .{0,20}(\bSM|Blackwell|Hopper|compute capab))'
    odds: 58
    switches: *other_attention
  - name: the attention kernels
    when: '(?i)head.?(size|dim)\w*.{0,60}(not |un)support|unsupported head|valid attention backend|kv.cache (shape|layout)|sinks? .{0,30}support'
    odds: 80
    switches: *other_attention
  - name: the attention kernels
    only: [gpu-fault]
    unless: ['device=cpu']
    odds: 39
    switches: *other_attention
  - name: a quantised KV cache
    when: &nan 'probability tensor contains|(?i:\bnans?\b.{0,20}(detected|logits))'
    needs: ['kv_cache_dtype=fp|int|quant']
    odds: 79
    switches: *plain_cache
  - name: the attention kernels
    when: *nan
    odds: 58
    switches: *other_attention
  - name: speculative decoding  # The draft model's weights go through the same loaders.
    when: &weights 'KeyError: .\w+\.|load weight|loaded_weight|parameter named|vocab.size'
    needs: [speculative_config, speculative_model]
    only: [model]
    odds: 79
    switches: *no_drafts
  - name: a forced quantisation
    when: *weights
    needs: [quantization]
    only: [model]
    odds: 60
    switches: [{unset: [quantization], to: let the checkpoint say how it is quantised}]
  - name: the engine's own model code
    when: 'architectures? .{0,80}not supported'
    odds: 60
    switches: [{set: {model_impl: transformers}, to: run Transformers' code for this model}]
