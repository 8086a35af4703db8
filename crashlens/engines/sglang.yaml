name: SGLang

logs:
  prefixes:
    # [2026-03-02 10:00:00 DP0 TP1], and from 1.0 [2026-03-02 10:00:00 TP1 PID101]
    - starts: "["
      pattern: '\[{STAMP}(?= )(?: {AXES})?(?: PID{PID})?\](?: |$|(?=\[))'
  status_marks: ["#running-req", "avail mem="]
  waits: [emaining number of requests, self.soft=True]
  status_figures:
    - '#running-req: (?P<running>{NUMBER})'
    - '#queue-req: (?P<waiting>{NUMBER})'
    - 'token usage: (?P<cache_use>{NUMBER})'
    - 'gen throughput \(token/s\): (?P<throughput>{NUMBER})'
    - 'avail mem=(?P<free_gb>{NUMBER}) GB'
  stall_marks: ["(token/s): 0.0"]
  probe_paths: ['(?:get_)?(?:model_info|server_info|loads?)']
  deaths:
    # `wait_status` is the raw status of waitpid.
    - needs: unexpectedly failed
      pattern: 'failed with (?:an exit code |exitcode=)(?P<wait_status>\d{1,5})\. pid={PID}'
    - {needs: scheduler is dead, pattern: 'Rank {RANK} scheduler is dead'}
    - {needs: scheduler died, pattern: 'Rank {RANK} scheduler died(?:.{0,40}exit code: {CODE})?'}
    - {needs: terminated with, pattern: 'DataParallelController {PID} terminated with {CODE}'}

frames:
  starting: [init_cuda_graphs, _launch_subprocesses, init_torch_distributed, init_memory_pool, prepare_server_args,
    _launch_server, _wait_and_warmup, _execute_server_warmup]
  serving: [event_loop, event_loop_normal, event_loop_overlap, exposed_step, run_batch, forward_thread_func,
    handle_loop, generate_request, dispatch_event_loop, get_next_batch_to_run, get_new_batch_prefill,
    process_batch_result, process_input_requests, recv_requests, forward_batch_generation]
  starting_words: [Capture \w+ graph failed, warmup error]
  request_files: [/function_call/]

recognition:
  - priority: 4
    packages: [sglang, sgl]
    own_code: srt/|launch_server|multimodal_gen/|cli/|bench_one
    shared_code: lang/|api|__init__|utils|bench_|test/
    phrases: [Load weight begin, Memory pool end, "#running-req:", The server is fired up]
    report_label: sglang
    commands:
      - 'sglang(?:_router)?[./](?:launch_server|bench_one_batch|bench_offline_throughput)(?:\.py)?'
      - 'sglang +serve|dynamo\.sglang'
    command_marks: [sglang serve, sglang.bench_o]
    image: lmsysorg/sglang
    aliases: [sglang-kt]

spellings:
  dist_init_addr: [nccl_init_addr, nccl_init]
  # argparse takes any prefix of a flag. These are the ones that people pass around.
  mem_fraction_static: [mem_frac, mem_fraction]
  disable_radix_cache: [disable_radix]
  disable_overlap_schedule: [disable_overlap]
  speculative_algorithm: [speculative_algo]
  speculative_draft_model_path: [speculative_draft, speculative_draft_model]
  chunked_prefill_size: [chunked_prefill]
  context_length: [context_len]

issue:
  title: "[Bug] "
  headings: {Describe the bug: [failure, advice], Reproduction: [launch], Environment: [environment]}

processes:
  launchers: ['sglang(?:_router)?\.launch_server$', 'dynamo\.sglang$']
  commands: [sglang serve]
  worker_titles: ["sglang::"]
  numbered_labels: ['scheduler_(\d{1,6})']
  kernel_log_names: [sglang]
  packages: [sglang, sgl_kernel]
  variables: [SGL_, SGLANG_]

activities:
  requests:
    - '(maybe_sleep\w*|self_check_during_idle|on_idle|check_memory|check_tree_cache) '
    - '(get_next_batch_to_run|(maybe_)?prepare_mlp_sync_batch\w*|prepare_dp_attn_batch\w*) '  # an idle loop runs these too
    - '(poll|recv\w*) .* < (event_loop|sock_recv) '
  loops: ['event_loop\w* ']
  polling: ['(available_size|evictable_size) ']
  work: ['(forward_thread_func_?|run_batch) ']
  steps: ['process_batch_result\w* ']

signatures:
  - id: start-sglang
    title: The server prints its arguments
    role: start
    requires:
      - event: {message: 'server_args=(ServerArgs\(|\{)'}
    examples:
      matches: ["[2026-03-02 10:00:00] server_args=ServerArgs(model_path='/models/m', tp_size=2)"]

  - id: ready-to-serve
    title: The server is ready
    role: ready
    requires:
      - event: {message: 'The server is fired up and ready to roll'}
    examples:
      matches: ["[2026-03-02 10:01:00] The server is fired up and ready to roll!"]

  - id: stop-sglang
    title: The server was asked to stop
    role: stop
    requires:
      - event: {message: 'Gracefully exiting\.\.\.'}
    examples:
      matches: ["[2026-03-02 11:00:00] Gracefully exiting... Remaining number of requests 0."]

options:
  separator: '-'
  flags: {model: --model-path}
  assumed_from: '0.4'
  patched_from: '1.0'
  renamed:
    - [disable_cuda_graph, disable_decode_cuda_graph disable_prefill_cuda_graph]
    - [disable_piecewise_cuda_graph, disable_prefill_cuda_graph]
    - [cuda_graph_max_bs, cuda_graph_max_bs_decode]
    - [cuda_graph_bs, cuda_graph_bs_decode]
    - [kt_weight_path, kt_amx_weight_path]
    - [kt_method, kt_amx_method]
    - [nsa_decode_backend, dsa_decode_backend]
    - [nsa_prefill_backend, dsa_prefill_backend]
    - [mamba_scheduler_strategy, mamba_radix_cache_strategy]
    - [env.SGLANG_ENABLE_JIT_DEEPGEMM, env.SGL_ENABLE_JIT_DEEPGEMM]

# Names and switches are from sglang/srt/server_args.py, arg_groups/ and environ.py.
features:
  - name: overlapped speculative decoding
    sign: '(eagle|spec)\w*_v2'
    needs: [env.SGLANG_ENABLE_SPEC_V2]
    odds: 51
    switches: [{set: {env.SGLANG_ENABLE_SPEC_V2: 0}}]
  - name: speculative decoding
    sign: 'speculat|eagle|nextn|\bmtp|_mtp|draft|target_verify|dflash|dspark|ngram_?worker'
    needs: [speculative_algorithm]
    odds: 56
    switches: &no_drafts [{unset: [speculative_*], cost: Slower decoding.}]
  - name: CUDA graphs for prefill
    sign: '^(?!\S*server_args).*piecewise|\bPCG\b|prefill.cuda.graph|breakable_cuda_graph'
    switches: [{set: {disable_piecewise_cuda_graph: true}}, {unset: [enable_piecewise_cuda_graph]}]
  - name: torch.compile
    sign: '_dynamo|dynamo-optimized|inductor|BackendCompilerFailed|torch\.compile'
    needs: [enable_torch_compile]
    odds: 53
    switches: [{unset: [enable_torch_compile]}]
  - name: CUDA graphs
    sign: '^(?!\S*server_args).*cuda.graph(?!: (True|False))|cuda/graphs|graph_runner|hipgraph|stream is capturing|capturing stream|during capture|StreamCapture'
    unless: [disable_cuda_graph, 'device=cpu']
    odds: 49
    switches: [{set: {disable_cuda_graph: true}, cost: Slower decoding.}]
  - name: the custom all-reduce
    sign: 'custom_?all_?reduce|custom_ar\b|cross_device_reduce|quick_?(all_)?reduce|p2p_access'
    needs: ['tp_size=^([2-9]|\d\d)']
    switches: &nccl_only [{set: {disable_custom_all_reduce: true}, to: leave the all-reduce to NCCL}]
  - name: the custom all-reduce  # It raises no exception in other code.
    needs: ['tp_size=^([2-9]|\d\d)']
    only: [gpu-fault, gpu-runtime, native-crash, hang]
    odds: 46
    switches: *nccl_only
  - name: the fused all-reduce
    sign: 'allreduce_fusion|comm_fusion|trtllm_(mnnvl_)?(ar\b|allreduce)|flashinfer[/.]comm'
    needs: [enable_flashinfer_allreduce_fusion, flashinfer_allreduce_fusion_backend]
    odds: 47
    switches:
      - {set: {enforce_disable_flashinfer_allreduce_fusion: true}}
      - {unset: [enable_flashinfer_allreduce_fusion, flashinfer_allreduce_fusion_backend]}
  - name: symmetric memory
    sign: 'symm_?mem|symmetric_?memory|pynccl_allocator|mscclpp'
    needs: [enable_symm_mem, enable_torch_symm_mem, enable_mscclpp, enable_nccl_nvls]
    odds: 50
    switches: [{unset: [enable_symm_mem, enable_torch_symm_mem, enable_mscclpp, enable_nccl_nvls]}]
  - name: the overlap scheduler
    sign: 'overlap_utils|future_(map|token|indices)|resolve_(last_batch|future)|copy_done'
    serves: true
    odds: 43
    switches: [{set: {disable_overlap_schedule: true}, cost: Lower throughput.}]
  - name: the hierarchical cache
    sign: 'hicache|hiradix|hi_mamba|cache_controller|pool_host|lmcache|kvcacheio|transfer_kv_(all|per|page)|MooncakeStore|HiMamba'
    needs: [enable_hierarchical_cache, enable_lmcache]
    odds: 53
    switches:
      - {unset: [enable_hierarchical_cache, enable_lmcache]}
      - {set: {hicache_io_backend: direct}, needs: [enable_hierarchical_cache], to: copy its pages without a kernel}
  - name: the radix cache
    sign: 'radix.cache|prefix.cach|match_prefix|cache_(un)?finished_req|lock_ref|evict|mem(ory)? leak detected'
    serves: true
    odds: 39
    switches: [{set: {disable_radix_cache: true}, cost: Shared prompts are computed again.}]
  - name: the extra buffer for recurrent states
    sign: 'mamba_(track|radix|ping_pong)|extra_buffer'
    needs: ['mamba_scheduler_strategy=extra', 'mamba_radix_cache_strategy=extra']
    odds: 48
    switches: [{unset: [mamba_scheduler_strategy, mamba_radix_cache_strategy]}]
  - name: the check for leaks
    when: '(?i)mem(ory)? leak detected'
    odds: 70
    switches: [{set: {env.SGLANG_ENABLE_STRICT_MEM_CHECK_DURING_IDLE: 0}, to: only warn of it, cost: The leak stays.}]
  - name: the chunked prefix cache
    sign: 'chunked.(kv|prefix)|prefix_chunk'
    switches: [{set: {disable_chunked_prefix_cache: true}}]
  - name: chunked prefill
    sign: 'chunked.(prefill|req)'
    switches: [{set: {chunked_prefill_size: -1}, cost: A whole prompt must fit in one batch.}]
  - name: the sliding-window pool
    sign: 'swa_?(radix|memory|kv|token|attn)|hybrid.swa'
    switches: [{set: {disable_hybrid_swa_memory: true}}]
  - name: FlashInfer's sampler
    sign: 'flashinfer[/._]sampl|sampling_from_probs|SamplingFromProb|renorm_prob'
    switches: [{set: {sampling_backend: pytorch}}]
  - name: FlashInfer's autotuner
    sign: 'flashinfer.{0,12}autotun'
    switches: [{set: {disable_flashinfer_autotune: true}}]
  - name: FlashInfer's workspace
    when: 'Buffer overflow when allocating memory|[Ii]ncrease the workspace'
    odds: 84
    switches: [{set: {env.SGLANG_FLASHINFER_WORKSPACE_SIZE: 1073741824}, to: give FlashInfer 1 GiB of workspace}]
  - name: the fusion of shared experts
    sign: 'fused_shared_experts|shared.experts.fusion|KeyError: .*shared_experts'
    switches: [{set: {disable_shared_experts_fusion: true}}]
  - name: the MoE kernels
    sign: 'flashinfer\w*moe|flashinfer[/.]fused_moe|trtllm\w*moe|moe_runner/(?!triton|runner|base)|cutlass\w*moe|trtllm_batched_gemm|MoEMethod|Hidden size mismatch|-permute function|(?<!moe_)triton_kernels'
    needs: ['moe_runner_backend=^(?!auto|triton$)']
    odds: 52
    switches:
      - {set: {moe_runner_backend: flashinfer_cutlass}, needs: ['quantization=modelopt_fp4', 'model=nvfp4'], to: use other MoE kernels}
      - {set: {moe_runner_backend: triton}, to: use other MoE kernels}
  - name: DeepGEMM
    sign: 'deep_?gemm|kernel_runtime\.hpp'
    unless: ['moe_a2a_backend=deepep', enable_deepep_moe]  # DeepEP needs it.
    odds: 28
    switches:
      - {set: {env.SGLANG_ENABLE_JIT_DEEPGEMM: 0}, cost: Slower FP8; sparse attention needs it.}
      - {set: {fp8_gemm_backend: triton}, to: use other FP8 kernels}
  - name: the FP8 GEMM kernels
    sign: 'fp8_(utils|kernel|gemm|blockwise|scaled_mm)|w8a8_block_fp8|gemm_fp8'
    switches: [{set: {fp8_gemm_backend: triton}, to: use other FP8 kernels}]
  - name: the FP4 GEMM kernels
    sign: 'mm_fp4|fp4.gemm|scaled_fp4_mm'
    switches: [{set: {fp4_gemm_backend: flashinfer_cudnn}, to: use other FP4 kernels}]
  - name: AITER's all-reduce
    sign: 'AiterCustomAllreduce|aiter\S*all_?reduce'
    switches: [{set: {env.SGLANG_USE_AITER_AR: 0}}]
  - name: AITER
    sign: '(?<![a-z_])aiter(?!\()|composable_kernel|ck_moe|device_gemm'
    needs: [env.SGLANG_USE_AITER]
    odds: 50
    switches: [{set: {env.SGLANG_USE_AITER: 0}}]
  - name: the vision encoder's attention
    sign: 'attention/vision|.fa[34]. backend is not supported'
    switches: [{set: {mm_attention_backend: sdpa}, to: use PyTorch's attention in the vision encoder}]
  - name: the sparse attention kernels
    sign: '[nd]sa_backend.py in \w*(decode|metadata)|flash_?mla_sparse|sparse_decode_fwd'
    switches: [{do: Choose another --dsa-decode-backend, to: use other sparse attention kernels}]
  - name: the sparse attention kernels for prefill
    sign: '[nd]sa_backend.py in forward_extend|sparse_prefill_fwd'
    switches: [{do: Choose another --dsa-prefill-backend, to: use other sparse attention kernels}]
  - name: the attention kernels
    sign: 'flash(infer|attention|mla)\w*_backend|trtllm_m[hl]a|cutlass_mla|flash_?(attn|mla|fwd)|flash.attention|flashinfer[/.](prefill|decode|mla|jit)|Batch(Prefill|Decode|MLA)|TllmGenFmha|flashinfer(?![\w/.-])|qo_indptr|scheduler_metadata|aiter_backend|AttnBackend|TmaDescriptor'
    unless: &fixed_attention ['attention_backend=^([nd]sa|ascend|intel)', 'device=npu|cpu']
    odds: 41
    switches: &other_attention [{set: {attention_backend: triton}, to: use other attention kernels}]
  - name: Triton's attention
    sign: 'attention/triton_(backend|ops)|(extend|decode)_attention'
    switches: [{set: {attention_backend: flashinfer}, to: use other attention kernels, cost: On NVIDIA GPUs only.}]
  - name: the linear attention kernels
    sign: 'gdn_(flashinfer|cutedsl)|flashinfer.{0,20}(gdn|delta_rule)'
    switches: [{set: {linear_attn_backend: triton}, to: use other linear attention kernels}]
  - name: a quantised KV cache
    sign: 'kv.cache.dtype|fp8.{0,8}kv|kv.{0,8}fp8|fp8e[45]|\b[kv]_scale|same dtype.{0,40}Float8|query and key must have'
    needs: ['kv_cache_dtype=fp']
    odds: 44
    switches: &plain_cache [{unset: [kv_cache_dtype], cost: The cache holds half as many tokens.}]
  - name: the chunked LoRA kernels
    sign: 'chunked_(sgmv|backend)'
    switches: [{set: {lora_backend: triton}, to: use other LoRA kernels}]
  - name: LoRA
    sign: '(?<![a-z])lora|sgmv'
    needs: [enable_lora, lora_paths]
    odds: 46
    switches: [{unset: [enable_lora, lora_paths], cost: Merge the adapter into the model first.}]
  - name: Mooncake
    sign: 'disaggregation/mooncake|mooncake.transfer|transfer_engine'
    switches: [{set: {disaggregation_transfer_backend: nixl}, to: move the KV cache with NIXL, cost: On both workers.}]
  - name: disaggregation
    sign: 'disaggregation/(?!(decode|prefill)\.py in event_loop)|KVTransferError'
    needs: ['disaggregation_mode=prefill|decode']
    odds: 33
    switches: [{do: 'Drop --disaggregation-mode, and serve from one worker'}]
  - name: two-batch overlap
    sign: 'two_batch_overlap|batch_overlap|\btbo'
    needs: [enable_two_batch_overlap, enable_single_batch_overlap]
    odds: 53
    switches: [{unset: [enable_two_batch_overlap, enable_single_batch_overlap]}]
  - name: the all-to-all kernels
    sign: 'deep_?ep|nvshmem|token_dispatcher/(?!standard|base)|\bmori\b'
    needs: [moe_a2a_backend, enable_deepep_moe]
    odds: 50
    switches: [{unset: [moe_a2a_backend, enable_deepep_moe], to: exchange tokens over NCCL}]
  - name: DeepEP's mode
    when: 'DeepEP(Normal|LL|LowLatency)\w+Output|low_latency_(dispatch|combine)'
    odds: 79
    switches: [{do: Choose another --deepep-mode, to: use DeepEP's other kernels}]
  - name: expert load balancing
    sign: 'eplb|expert_location'
    needs: [enable_eplb]
    odds: 47
    switches: [{unset: [enable_eplb]}]
  - name: DP attention
    sign: 'dp_attention|dp_?(gather|scatter)|mlp_sync|dp_attn'
    needs: [enable_dp_attention, 'attn_dp_size=^([2-9]|\d\d)']
    odds: 45
    switches: [{unset: [enable_dp_attention, attn_dp_size, dp_size, enable_dp_lm_head]}]
  - name: data parallelism
    needs: ['dp_size=^([2-9]|\d\d)']
    unless: [enable_dp_attention]
    odds: 36
    switches: [{do: Replace --dp-size with a larger --tp-size}]
  - name: pipeline parallelism
    sign: "pp_mixin|event_loop_pp|PPProxyTensors'|pp_proxy_tensors\\[|PPMissingLayer"
    needs: ['pp_size=^([2-9]|\d\d)']
    odds: 47
    switches: [{do: Replace --pp-size with a larger --tp-size}]
  - name: expert parallelism
    sign: 'ep_moe|expert.parallel'
    needs: ['ep_size=^([2-9]|\d\d)', enable_ep_moe]
    unless: [moe_a2a_backend]
    odds: 40
    switches: [{unset: [ep_size, enable_ep_moe]}]
  - name: the reasoning parser
    sign: 'reasoning_parser|reasoner_grammar|think_end'
    needs: [reasoning_parser]
    switches: [{unset: [reasoning_parser], cost: The reasoning stays in the answer.}]
  - name: the tool-call parser
    sign: 'function_call/'
    switches: [{do: Choose the --tool-call-parser that the model's card names, to: parse its calls another way}]
  - name: context parallelism
    sign: 'context.parallel|(?<![a-z])cp_(split|all_gather|utils|metadata)'
    needs: [enable_prefill_cp, enable_prefill_context_parallel, enable_nsa_prefill_context_parallel]
    odds: 52
    switches: [{unset: [enable_prefill_cp, enable_prefill_context_parallel, enable_nsa_prefill_context_parallel]}]
  - name: mixed chunks
    sign: 'mix_with_running|mixed.chunk'
    needs: [enable_mixed_chunk]
    odds: 48
    switches: [{unset: [enable_mixed_chunk]}]
  - name: the warm-up request
    sign: 'server_warmup|_wait_and_warmup'
    switches: [{set: {skip_server_warmup: true}}]
  - name: CUDA IPC for images
    sign: 'cuda_ipc|cuda ipc'
    switches:
      - {set: {mm_feature_transport: cpu}}
      - {set: {env.SGLANG_USE_CUDA_IPC_TRANSPORT: 0}}
  - name: the fast image processor
    sign: 'image_processing\w*_fast|fast.image.processor'
    switches: [{set: {disable_fast_image_processor: true}}, {set: {image_processor_backend: pil}}]
  - name: XGrammar
    sign: 'xgrammar|grammar_matcher'
    switches: [{set: {grammar_backend: llguidance}}]
  - name: Outlines
    sign: 'outlines'
    switches: [{set: {grammar_backend: xgrammar}}]
  - name: the memory saver
    sign: 'memory_saver'
    needs: [enable_memory_saver]
    odds: 42
    switches: [{unset: [enable_memory_saver]}]
  - name: paged KV
    sign: 'page.size|alloc_(extend|decode)'
    only: [code-defect, configuration, gpu-fault]
    switches: [{do: Choose another --page-size, to: suit the attention kernels}]
  - name: a context beyond the model's
    when: 'out of bounds|device-side assert|illegal memory access'
    needs: [env.SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN]
    odds: 60
    switches: [{do: Lower --context-length to the positions in the model's config.json, to: stay inside its tables}]
  - name: the address that it chose
    when: '.'
    needs: ['nnodes=^([2-9]|\d\d)']
    only: [communication, hang]
    phase: startup
    odds: 56
    switches: [{do: Set SGLANG_HOST_IP on each node, to: give the address by which the others reach it}]
  - name: tensor parallelism
    sign: 'divisible|in divide|exceeds dimension size|in \w*weight_loader|in load_\w+_weight'
    needs: ['tp_size=^([2-9]|\d\d)']
    switches: [{do: Lower --tp-size, to: cut the layers into parts that fit}]
  - name: the data type
    sign: '^(?!.*(Float8|FakeTensor)).*(b?float16|\bHalf\b|same dtype|scalar.type)'
    only: [code-defect, configuration, gpu-runtime, native-crash]
    switches: [{do: 'Set --dtype to the other of bfloat16 and float16', to: match the checkpoint and the kernels}]
  - name: large batches
    odds: 30
    only: [gpu-fault, gpu-runtime]
    switches: &smaller [{do: Lower --chunked-prefill-size, to: 'make each step, and its buffers, smaller'}]
  - name: large batches  # A grid or an index has outgrown its type.
    when: 'invalid configuration argument|too many resources|32.bit index|int32.{0,20}overflow'
    odds: 60
    switches: *smaller
  - name: large graphs
    when: 'Capture cuda graph failed'
    only: [gpu-oom, gpu-fault, gpu-runtime]
    odds: 57
    switches: [{do: Lower --cuda-graph-max-bs, to: capture smaller batches}]
  - name: the memory that is left
    when: 'CUBLAS_STATUS_(NOT_INIT|ALLOC|EXECUTION)|CUDNN_STATUS_(NOT_INIT|INTERNAL)|unhandled cuda error|NVML_SUCCESS'
    odds: 53
    only: [gpu-runtime, communication]
    switches: [{do: Lower --mem-fraction-static, to: leave the libraries room for their own buffers}]
  - name: the memory that is left  # SGLang's FAQ: a hang can be memory exhaustion too.
    only: [gpu-oom, hang]
    odds: 40
    switches: [{do: Lower --mem-fraction-static, to: leave room beside the KV cache}]
  - name: offloaded weights
    sign: 'in (create_weights|process_weights_after_loading)'
    only: [gpu-oom]
    switches: [{do: Raise --cpu-offload-gb, to: keep some weights in host memory, cost: Much slower.}]
  - name: CPU offloading
    sign: 'offloader\S* in (?!wrap)'
    needs: [cpu_offload_gb]
    odds: 48
    switches: [{unset: [cpu_offload_gb]}]
  - name: the other loaders
    sign: 'fastsafetensors|runai|LayeredModelLoader|RemoteInstance|multi_?thread\w*_iterator'
    switches: [{unset: [load_format, model_loader_extra_config]}]
  - name: the kernels' build
    when: 'no kernel image'
    sign: 'sgl.kernel|Norm failed with'
    odds: 57
    switches: [{do: Install the sgl-kernel build for the CUDA version in `torch.version.cuda`, to: get kernels for this GPU}]
  - name: the attention kernels  # They are the ones most often built for a few GPUs only.
    when: 'no kernel image|(?i:unsupported (gpu )?arch|unsupported compute capab|only .{0,20}\bSM ?\d|(requires|supported on) .{0,20}(\bSM|Blackwell|Hopper|compute capab))'
    unless: *fixed_attention
    odds: 58
    switches: *other_attention
  - name: the attention kernels
    when: '(?i)head.?(size|dim)\w*.{0,60}(not |un)support|unsupported head|sinks? .{0,30}support'
    unless: *fixed_attention
    odds: 80
    switches: *other_attention
  - name: a quantised KV cache
    when: &nan 'probability tensor contains|(?i:\bnans?\b.{0,20}(detected|logits))'
    needs: ['kv_cache_dtype=fp']
    odds: 79
    switches: *plain_cache
  - name: the attention kernels
    when: *nan
    unless: *fixed_attention
    odds: 59
    switches: *other_attention
  - name: the FP8 GEMM kernels
    when: *nan
    needs: ['model=fp8|deepseek', 'quantization=fp8']
    odds: 60
    switches: [{set: {fp8_gemm_backend: triton}, to: use other FP8 kernels}]
  - name: the FP4 GEMM kernels
    when: *nan
    needs: ['model=fp4', 'quantization=fp4']
    odds: 80
    switches: [{set: {fp4_gemm_backend: flashinfer_cudnn}, to: use other FP4 kernels}]
  - name: Mistral's own format
    when: '(?i)attention\.w[qkvo]\.weight|params\.json|consolidated'
    only: [model]
    odds: 70
    switches: [{do: Give --load-format the format of the model's files, to: read them one way}]
  - name: speculative decoding  # The draft model's weights go through the same loaders.
    when: &weights 'KeyError: .\w+\.|load weight|loaded_weight|vocab.size'
    needs: [speculative_algorithm]
    only: [model]
    odds: 79
    switches: *no_drafts
  - name: a forced quantisation
    when: *weights
    needs: [quantization]
    only: [model]
    odds: 60
    switches: [{unset: [quantization], to: let the checkpoint say how it is quantised}]
  - name: the fusion of shared experts  # It needs them quantised like the routed ones.
    sign: 'in _load_(w13|w2)\b|expert_data\.copy_'
    when: '(?i)size|shape'
    only: [model, code-defect]
    switches: [{set: {disable_shared_experts_fusion: true}}]
