# A GGUF file that cannot be loaded, and a launch that llama.cpp refuses.
schema_version: 1
signatures:
  - id: llama-model-file-missing
    title: The GGUF file cannot be opened
    category: model
    outcome: crash
    requires:
      - event: {message: 'gguf_init_from_file\w*: failed to open (?:GGUF file )?'''}
    mechanism: The path is wrong, a part of a split model is missing, or the folder is not mounted in the container.
    restart: fails
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/ggml/src/gguf.cpp]
    examples:
      matches:
        - "0.00.018.927 E gguf_init_from_file: failed to open GGUF file '/models/none.gguf' (No such file or directory)"

  - id: llama-model-file-damaged
    title: The model file is cut short, or is no GGUF file
    category: model
    outcome: crash
    requires:
      - event:
          message:
            - 'data is not within the file bounds, model is corrupted or incomplete'
            - 'gguf_init_from_\w+: (?:invalid magic characters|failed to read (?:magic|header|tensor))'
            - 'error loading model: (?:corrupted|incomplete) model: '
    mechanism: A download stopped early, or saved a web page, a Git LFS pointer or another format under the model's name.
    restart: fails
    workarounds:
      - action: Compare the file's size and SHA-256 with its publisher's, and download it again.
        status: untested
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/src/llama-model-loader.h, https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/ggml/src/gguf.cpp]
    examples:
      matches:
        - "llama_model_load: error loading model: tensor 'token_embd.weight' data is not within the file bounds, model is corrupted or incomplete"
        - "0.00.023.650 E gguf_init_from_file_ptr: invalid magic characters: '<htm', expected 'GGUF'"

  - id: llama-model-unsupported
    title: This build of llama.cpp does not know the model
    category: model
    outcome: crash
    requires:
      - event:
          message:
            - '(?:unknown|unsupported) model architecture: '''
            - 'unknown (?:pre-tokenizer type|tokenizer): '''
            - 'has invalid ggml type \d+'
            - 'this GGUF file is version \d+ but this software only supports'
    mechanism: The file names an architecture, a tokenizer or a quantization that is newer than this build, or is a fork's.
    restart: fails
    workarounds:
      - action: Update llama.cpp, or the program that bundles it.
        status: untested
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/src/llama-model.cpp, https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/src/llama-vocab.cpp]
    examples:
      matches:
        - "0.00.102.158 E llama_model_load: error loading model: unknown model architecture: 'foo9'"
        - "llama_model_load: error loading model: error loading model vocabulary: unknown pre-tokenizer type: 'foo9'"

  - id: llama-model-mismatch
    title: The GGUF file does not hold what its architecture needs
    category: model
    outcome: crash
    requires:
      - event:
          message:
            - 'error loading model: .{0,80}(?:missing tensor|key not found in model|wrong number of tensors)'
            - 'error loading model: .{0,200}(?:has wrong (?:shape|type|array length)|tensor ''\S+'' not found)'
            - 'CLIP cannot be used as main model'
    mechanism: The file was converted for another version or fork of llama.cpp, or is only a part of a model.
    restart: fails
    workarounds:
      - action: Use a file that was converted for this version of llama.cpp, or update llama.cpp.
        status: untested
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/src/llama-model-loader.cpp]
    examples:
      matches:
        - "llama_model_load: error loading model: missing tensor 'blk.30.attn_norm.weight'"
        - "llama_model_load: error loading model: done_getting_tensors: wrong number of tensors; expected 292, got 291"

  - id: llama-no-backend
    title: llama.cpp found none of its backend libraries
    category: environment
    outcome: crash
    requires:
      - event: {message: ['no backends are loaded\. hint', 'error loading model: .{0,40}no CPU backend found']}
    mechanism: This build loads its backends, the CPU's too, from libraries at run time, and none could be loaded.
    restart: fails
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/src/llama.cpp]
    examples:
      matches:
        - "llama_model_load_from_file_impl: no backends are loaded. hint: use ggml_backend_load() or ggml_backend_load_all() to load a backend before calling this function"

  - id: llama-bad-argument
    title: llama.cpp refuses a launch option
    category: configuration
    outcome: crash
    requires:
      - event:
          message:
            - '^error: (?:invalid argument: -|unknown argument: -|--model (?:or -hf )?is required)'
            - '^error while handling (?:argument|environment variable) "'
            - 'invalid value for main_gpu: '
    mechanism: Options are renamed and removed often, so a command may be for another build.
    restart: fails
    next_steps:
      - Compare the option with this build's `llama-server --help`.
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/common/arg.cpp]
    examples:
      matches:
        - "error: invalid argument: --no-such"
        - 'error while handling argument "-ctk": Unsupported cache type: q9'

  - id: llama-quantized-cache-needs-flash-attention
    title: A quantized V cache needs flash attention
    category: configuration
    outcome: crash
    requires:
      - event:
          message:
            - 'V cache quantization requires flash_attn|quantized V cache requires flash_attn'
            - 'quantized V cache was requested, but this requires Flash Attention'
    mechanism: Flash attention is off, or this backend cannot run it for the model.
    restart: fails
    workarounds:
      - action: Drop --cache-type-v.
        unset: [cache_type_v]
        cost: The cache takes more memory.
        status: untested
      - action: Or else set --flash-attn on, where the GPU has it.
        status: untested
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/src/llama-context.cpp]
    examples:
      matches: ["0.00.297.782 E llama_init_from_model: V cache quantization requires flash_attn"]

  - id: llama-chat-template
    title: llama.cpp cannot parse the chat template
    category: configuration
    outcome: crash
    requires:
      - event:
          message:
            - 'common_chat_templates_init: (?:error: |failed to (?:initialize|parse) chat template)'
            - ': chat template parsing error: '
            - 'error: the supplied chat template is not supported'
    mechanism: llama.cpp has its own Jinja engine, which refuses a broken template and some valid ones.
    restart: fails
    workarounds:
      - action: Add --no-jinja, or give another template with --chat-template.
        status: reported
        source: https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/tools/server/server-context.cpp
    examples:
      matches: ["0.00.004.660 E common_chat_templates_init: error: Unexpected token: %} of type 9"]

  - id: llama-bind-failed
    title: llama-server cannot listen on its address
    category: communication
    outcome: crash
    leftover: true
    requires:
      - event: {message: "couldn't bind HTTP server socket"}
    mechanism: Another process listens on that port, or --host names an address that this machine lacks.
    restart: fails
    workarounds:
      - action: Find the holder with `ss -ltnp`, or choose another --port.
        status: untested
    sources: [https://github.com/ggml-org/llama.cpp/blob/f5e6915c2/tools/server/server-http.cpp]
    examples:
      matches: ["0.00.017.575 E srv         start: couldn't bind HTTP server socket, hostname: 127.0.0.1, port: 8080"]
