# Today it runs inside SGLang, whose lines it prints. Older releases had a server of their own.
name: KTransformers

recognition:
  - priority: 2
    packages: [ktransformers]
    own_code: operators/|server/|local_chat|optimize/|models/|util/
    phrases: [Injecting model., loading blk.]
    report_label: ktransformers
    commands: ['ktransformers[./](?:local_chat|server[./]main)(?:\.py)?', 'ktransformers(?= +--model)']
    command_marks:
      [local_chat.py, ktransformers.local_chat, "ktransformers/server/main.py ", ktransformers.server.main, ktransformers --]
    aliases: [kt, kt-kernel]

issue:
  title: ""
  headings: {System Info: [environment], Reproduction: [failure, launch], Others: [advice]}

processes:
  launchers: ['ktransformers[./](?:server[./]main|local_chat)', '(?:^|/)ktransformers$']
  commands: [kt run]
  packages: [ktransformers, kt_kernel]
  variables: [KT_]

options:
  separator: _
  flags: {model: --model_path}
  negates: true

# The --kt- options are sglang-kt's (server_args.py), the variables kt_kernel's (_cpu_detect.py, utils/amx.py), and
# the rest the old server's (ktransformers/server/args.py, operators/).
features:
  - name: deferred experts
    sign: 'defer'
    needs: [kt_max_deferred_experts_per_token]
    odds: 52
    switches: [{unset: [kt_max_deferred_experts_per_token]}]
  - name: prefill of the experts on the GPU
    sign: 'layerwise|full_gpu|SharedFullContext|write_weight_scale_to_buffer'
    needs: [kt_gpu_prefill_token_threshold]
    odds: 51
    switches: [{unset: [kt_gpu_prefill_token_threshold], cost: Slower prefill.}]
  - name: moving experts while serving
    sign: 'update_gpu_experts|dynamic.expert'
    needs: [kt_enable_dynamic_expert_update]
    odds: 53
    switches: [{unset: [kt_enable_dynamic_expert_update]}]
  - name: experts on the GPU
    sign: 'marlin|fused_moe|gpu_method'
    needs: [kt_num_gpu_experts]
    unless: [kt_gpu_experts_ratio]  # It overrides the number.
    odds: 40
    switches: [{set: {kt_num_gpu_experts: 0}, needs: [kt_num_gpu_experts], to: keep every expert on the CPU}]
  - name: experts on the GPU
    sign: 'marlin|fused_moe|gpu_method'
    needs: [kt_gpu_experts_ratio]
    odds: 40
    switches: [{set: {kt_gpu_experts_ratio: 0}, needs: [kt_gpu_experts_ratio], to: keep every expert on the CPU}]
  - name: the placement of experts
    sign: 'gpu_experts_masks|activation.freq'
    needs: ['kt_expert_placement_strategy=^(?!uniform)']
    odds: 42
    switches: [{unset: [kt_expert_placement_strategy], to: place the experts evenly}]
  - name: LoRA on the CPU experts
    sign: 'expert_lora|kt_\w*lora'
    needs: &lora [kt_expert_lora_path, kt_lora_path]
    odds: 50
    switches: [{unset: *lora, cost: Merge the adapter into the model first.}]
  - name: the CPU kernels
    sign: 'amx|avx512|llamafile|kt_kernel/utils/'
    switches:
      - {do: Check that --kt-method suits both the weights and the CPU, needs: [kt_method], to: load other CPU kernels}
      - {do: 'Set the experts'' backend to "llamafile" in the optimize rules', needs: ['optimize_config_path=amx'], to: run without AMX}
  - name: the AMX and AVX-512 kernels
    sign: 'amx|avx512'
    only: [native-crash, hang]
    switches:
      - set: {env.KT_KERNEL_CPU_VARIANT: avx2}
        needs: ['kt_method=^(BF16|FP8|RAWINT4|MXFP[48])$']  # The others have no AVX2 kernels.
        cost: Slower experts. Before kt-kernel 0.6.3, some methods lack AVX2 kernels.
  - name: CUDA graphs
    sign: 'cuda.?graph|stream is capturing'
    only: [gpu-fault, gpu-runtime, native-crash, hang]
    odds: 48
    unless: ['command=local_chat']
    switches: [{set: {use_cuda_graph: false}, needs: ['engine=ktransformers'], releases: '>=0.2.2', cost: Slower decoding.}]
  - name: CUDA graphs  # local_chat's parser has no --no- form.
    sign: 'cuda.?graph|stream is capturing'
    only: [gpu-fault, gpu-runtime, native-crash, hang]
    odds: 48
    unless: ['use_cuda_graph=false']
    switches: [{do: Add --use_cuda_graph=False, needs: ['command=local_chat'], cost: Slower decoding.}]
  - name: Marlin
    sign: 'marlin'
    switches: [{do: Replace KLinearMarlin with KLinearTorch in the optimize rules, needs: ['engine=ktransformers'], cost: More GPU memory.}]
  - name: the balance_serve back end
    sign: 'balance_serve|sched_(ext|rpc)|kvc2'
    needs: ['backend_type=balance_serve']
    odds: 44
    switches: [{set: {backend_type: ktransformers}, needs: ['engine=ktransformers'], cost: One request at a time.}]
  - name: SGLang's own release  # kt-kernel/README.md
    when: 'KTMoEWrapper|kt_ep_wrapper|unrecognized arguments: .*--kt-'
    only: [environment, configuration, code-defect]
    odds: 88
    switches: [{do: 'Install sglang-kt, the project''s fork, in place of sglang', to: get the SGLang that kt-kernel is made for}]
  - name: the saved settings  # The first start copies them, and no upgrade renews the copy.
    sign: 'server/config/config\.py'
    switches: [{do: Move ~/.ktransformers/config.yaml aside, to: get this release's defaults}]
  - name: large batches
    only: [gpu-fault]
    odds: 44
    switches: &smaller
      - {do: Lower --chunk_size, needs: ['engine=ktransformers'], releases: '>=0.2.4', to: 'make each step, and its buffers, smaller'}
      - {do: Lower --chunk_prefill_size, needs: ['engine=ktransformers'], releases: '>=0.2.2,<0.2.4', to: 'make each step, and its buffers, smaller'}
      - {do: Lower --cache_lens, needs: ['engine=ktransformers'], to: make the KV cache smaller}
  - name: the memory that is left
    when: '(?i)out.?of.?memory'
    only: [gpu-oom]
    odds: 57
    switches: *smaller
