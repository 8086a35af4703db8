"""Workarounds for failures that no signature knows."""

import pytest

from tests.advice.logs import RUNNER, SGLANG, VLLM, failed


@pytest.mark.parametrize(
    ("launch", "failure", "basis", "words", "applied"),
    [
        (VLLM.format(""), failed("RuntimeError: No luck. Please pass --disable-sliding-window to go on.", RUNNER),
         "program", '"Please pass --disable-sliding-window', "org/m --disable-sliding-window"),
        (VLLM.format(""), failed("RuntimeError: No luck. Try setting `block_size=32`.", RUNNER),
         "program", "On the command line: --block-size.", "--block-size 32"),
        (VLLM.format(""), failed("RuntimeError: No luck. Please pass --mend-all to go on.", RUNNER),
         "program", "--mend-all", None),
        (VLLM.format(""), failed("RuntimeError: No luck. Please set --chat-template=x and go on.", RUNNER),
         "program", "--chat-template", None),
        (VLLM.format("--max-num-seqs 900"), failed("ValueError: max_num_seqs (900) exceeds the slots (4).", RUNNER),
         "program", "Lower --max-num-seqs", None),
        (VLLM.format("--enforce-eagr"), "vllm: error: unrecognized arguments: --enforce-eagr\n",
         "program", "with --enforce-eager", "org/m --enforce-eager"),
        (SGLANG.format("--reasoning_parser qwen3"), "launch_server.py: error: unrecognized arguments: --reasoning_parser qwen3\n",
         "program", "with --reasoning-parser", "org/m --reasoning-parser qwen3"),
        (VLLM.format("--enable-reasoning --port 1"), "vllm: error: unrecognized arguments: --enable-reasoning\n",
         "program", "Drop --enable-reasoning", "org/m --port 1"),
        (VLLM.format(""), failed("IndexError: no", RUNNER, "vllm/v1/core/block_pool.py:touch"),
         "feature", "--no-enable-prefix-caching", "--no-enable-prefix-caching"),
        (SGLANG.format(""), failed("KeyError: 3", "sglang/srt/layers/attention/flashinfer_backend.py:plan"),
         "feature", "--attention-backend triton", "--attention-backend triton"),
        ("$ trtllm-serve org/m\n", failed("KeyError: 3", "tensorrt_llm/_torch/autotuner.py:choose_one"),
         "feature", "enable_autotuner: false", None),
        (SGLANG.format("--kt-method FP8 --kt-gpu-prefill-token-threshold 400"),
         failed("KeyError: 3", "sglang/srt/layers/moe/kt_ep_wrapper.py:load_layerwise"),
         "feature", "--kt-gpu-prefill-token-threshold", "--kt-method FP8"),
        (SGLANG.format("--enable-tokenizer-batch-encode --port 1"), failed("KeyError: 3", "sglang/srt/managers/batch.py:encode_all"),
         "launch", "Drop --enable-tokenizer-batch-encode", "org/m --port 1"),
        (VLLM.format("""--speculative-config '{"method": "mtp"}' --port 1"""), failed("KeyError: 3", RUNNER),
         "launch", "Drop --speculative-config,", "org/m --port 1"),
        (VLLM.format("-tp 8"), failed("ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8).", RUNNER),
         "signature", "from 8 to 7", "--tensor-parallel-size 7"),
        (SGLANG.format(""), failed("ImportError: cannot import name 'X' from 'transformers.utils'", "sglang/srt/a.py:<module>"),
         "packages", "transformers==4.57.1: sglang 0.5.9", None),
        (SGLANG.format(""), failed("ModuleNotFoundError: No module named 'flashinfer'", "sglang/srt/a.py:<module>"),
         "packages", "flashinfer-python==0.6.3", None),
        (VLLM.format(""), failed("ModuleNotFoundError: No module named 'torch.gone.away'", RUNNER),
         "packages", "Install torch==2.8.0", None),
        (VLLM.format("").replace("0.11.0", "0.6.3"), failed("ValueError: no", "vllm/engine/metrics.py:count"),
         "packages", "upgrade to 0.6.3.post1 or later", None),
        ("", "ImportError: cannot import name 'GuidedDecodingParams' from 'vllm.sampling_params'\n", "packages", "Install vllm 0.6.3 to 0.11.2", None),
        ("", "ImportError: Numba needs NumPy 2.2 or less. Got NumPy 2.4.\n", "packages", "the numpy version", None),
        (VLLM.format("--load-format runai_streamer --port 1"), failed("ModuleNotFoundError: No module named 'runai_model_streamer'", RUNNER),
         "packages", "Install runai-model-streamer", "org/m --port 1"),
        (VLLM.format("--distributed-executor-backend ray --port 1"),
         failed("ValueError: Failed to import Ray: No module named 'ray'. Please install Ray with `pip install ray`.", "vllm/config/parallel.py:check"),
         "program", "pip install ray", "org/m --port 1"),
        (SGLANG.format("--kt-method FP8"), "launch_server.py: error: unrecognized arguments: --kt-gpu-prefill-token-threshold 400\n",
         "packages", "Install sglang-kt 0.5.2 to", None),
        (SGLANG.format("--speculative-algorithm EAGLE3"), failed("KeyError: 'midlayer.o_proj.weight'", "sglang/srt/models/a.py:load_weights"),
         "launch", "Drop --speculative-algorithm", "org/m"),
        (VLLM.format(""), failed("ValueError: Model architectures ['Qwen3_5ForConditionalGeneration'] are not supported for now.", RUNNER),
         "packages", "Upgrade to vLLM 0.17.0", None),
        ("[TensorRT-LLM] TensorRT LLM version: 1.0.0\n", failed("ImportError: cannot import name 'cudart' from 'cuda'", "tensorrt_llm/_utils.py:<module>"),
         "packages", "Install 'cuda-python<13,>=12'", None),
        ("", failed("ModuleNotFoundError: No module named 'vllm.worker.model_runner'", "verl/rollout.py:<module>"),
         "packages", "to 0.10.2", None),
        ("", failed("NameError: name 'flash_attn_varlen_func' is not defined", "ktransformers/operators/attention.py:forward"),
         "packages", "Install flash-attn", None),
        (SGLANG.format("") + "flashinfer_python: 0.2.3\n", failed("KeyError: 3", "sglang/srt/managers/a.py:b"),
         "packages", "flashinfer-python==0.6.3", None),
        ("", failed("RuntimeError: No forms.\nYou can install it with:\n\npip install python-multipart", "a/b.py:c").replace("it with", "`forms` with"),
         "program", "with: pip install python-multipart", None),
        (SGLANG.format("--kt-method FP8 --kt-new 1"), "launch_server.py: error: unrecognized arguments: --kt-new 1\n",
         "feature", "sglang-kt", None),
        ("", "ImportError: cannot import name 'LLM' from 'vllm' (unknown location)\n", "feature", "Rename", None),
        (SGLANG.format("--stream-interval 4 --max-total-tokens 9"), failed("KeyError: 3", "sglang/srt/managers/a.py:stream_tokens"),
         "launch", "Drop --stream-interval 4", "org/m --max-total-tokens 9"),
        ("$ llama-server -m m.gguf --cache-type-k q7 --port 1\n", 'error while handling argument "--cache-type-k": Unsupported cache type: q7\n',
         "program", "Give --cache-type-k a value", "m.gguf --port 1"),
        ("$ llama-server -m m.gguf --swap-space 4\n", "error: invalid argument: --swap-space\n",
         "program", "Drop --swap-space", "-m m.gguf"),
    ],
)  # fmt: skip
def test_the_best_workaround(diagnose, launch, failure, basis, words, applied):
    diagnosis = diagnose(launch, failure)
    best = diagnosis.workarounds[0]
    assert (best.basis, best.status) == (basis, "untested")
    assert words in best.action
    assert diagnosis.command.endswith(applied) if applied else diagnosis.command is None


@pytest.mark.parametrize(
    ("flags", "error", "ending"),
    [
        ("--max-model-len 9000", "ValueError: The model's max seq len (9000) is larger than the maximum number of tokens that can be stored in KV cache (4608).", "--max-model-len 4608"),
        ("--max-model-len 9000", "ValueError: User-specified max_model_len (9000) is greater than the derived max_model_len (8192). Please set VLLM_ALLOW_LONG_MAX_MODEL_LEN=1.", "org/m"),
        ("--block-size 7", "ValueError: Block size 7 is not a multiple of 32", "org/m"),
    ],
)  # fmt: skip
def test_a_refused_value_is_mended_in_the_command(diagnose, flags, error, ending):
    assert diagnose(VLLM.format(flags), failed(error, RUNNER)).command.endswith(ending)


@pytest.mark.parametrize(
    "error",
    [
        "KeyError: 'Oh. Please pass --disable-sliding-window now.'",
        'RuntimeError: bad role "x. Please pass --disable-sliding-window"',
        "RuntimeError: CUDA error: unknown error\nFor debugging consider passing CUDA_LAUNCH_BLOCKING=1",
    ],
)
def test_a_clients_words_and_routine_lines_are_no_advice(diagnose, error):
    diagnosis = diagnose(VLLM.format(""), failed(error, RUNNER))
    assert "program" not in [workaround.basis for workaround in diagnosis.workarounds]
    assert "sliding" not in (diagnosis.command or "")


def test_no_two_workarounds_are_about_one_setting(diagnose):
    launch = SGLANG.format("--attention-backend fa3 --moe-runner-backend cutlass --tp 2")
    stack = (
        "sglang/srt/layers/attention/triton_backend.py:a",
        "sglang/srt/layers/attention/flashinfer_backend.py:b",
    )
    changes = [w.change for w in diagnose(launch, failed("KeyError: 3", *stack)).workarounds if w.change]
    names = [name for change in changes for name in (*change.set, *change.unset)]
    assert "attention_backend" in names and len(names) == len(set(names))


def test_a_mismatch_is_the_environments_and_no_bug(diagnose):
    error = "AttributeError: module 'triton.language' has no attribute 'fold'"
    diagnosis = diagnose(VLLM.format(""), failed(error, RUNNER))
    assert diagnosis.category == "environment"
    assert "triton" in diagnosis.workarounds[0].action and "vllm" in diagnosis.workarounds[0].action
    assert not any("Report" in step for step in diagnosis.next_steps)


@pytest.mark.parametrize(
    ("path", "word"),
    [
        ("C:\\Users\\u\\venv\\Lib\\site-packages\\vllm\\platforms\\cuda.py", "WSL"),
        ("/home/u/vllm/vllm/platforms/cuda.py", "checkout"),
        ("/v/lib/python3.12/site-packages/vllm/platforms/cuda.py", "reinstall"),
    ],
)
def test_only_a_user_in_a_checkout_is_told_to_leave_it(diagnose, path, word):
    log = f"Traceback (most recent call last):\n  File \"{path}\", line 1, in <module>\nModuleNotFoundError: No module named 'vllm._C'\n"
    actions = [workaround.action for workaround in diagnose(log).workarounds]
    assert word in actions[0]
    assert any("checkout" in action for action in actions) == (word == "checkout")


def test_a_refused_option_is_not_taken_for_a_failing_feature(diagnose):
    error = (
        "sglang serve: error: ambiguous option: --cuda-graph-max-bs could match --cuda-graph-max-bs-decode\n"
    )
    workarounds = diagnose("$ sglang serve --model-path m --cuda-graph-max-bs 8\n", error).workarounds
    assert [workaround.basis for workaround in workarounds] == ["program"]


def test_a_short_flag_is_not_given_a_long_name_that_does_not_exist(diagnose):
    log = "$ llama-server -m m.gguf -st -ot exps=CPU\n/x/ggml/src/ggml.c:1: GGML_ASSERT(addr) failed\n"
    actions = " ".join(workaround.action for workaround in diagnose(log).workarounds)
    assert "--override-tensor" in actions and "--st" not in actions


def test_what_is_off_in_this_release_and_launch_is_not_turned_off(diagnose):
    diagnosis = diagnose(VLLM.format("--api-key sesame"), failed("KeyError: 3", RUNNER))
    actions = " ".join(workaround.action for workaround in diagnosis.workarounds)
    assert "--enforce-eager" in actions and "async" not in actions and "speculative" not in actions


def test_a_validation_error_is_not_pydantics_fault(diagnose):
    error = (
        "pydantic_core._pydantic_core.ValidationError: 1 validation error for ParallelConfig\n  Value error, Failed to"
        " import Ray: No module named 'ray'.Please install Ray with `pip install ray`. [type=value_error, input_value=x]"
    )
    diagnosis = diagnose(
        VLLM.format(""), failed(error, RUNNER, "pydantic/_internal/_dataclasses.py:__init__")
    )
    actions = " ".join(workaround.action for workaround in diagnosis.workarounds)
    assert "pip install ray" in actions and "pydantic" not in actions and "input_value" not in actions


@pytest.mark.parametrize(
    ("path", "owner"),
    [("mem_cache/storage/lmcache/cache.py", "NSATokenToKVPool"), ("managers/a.py", "TiktokenTokenizer")],
)
def test_the_engines_own_class_is_no_mismatch(diagnose, path, owner):
    log = failed(f"AttributeError: '{owner}' object has no attribute 'k'", f"sglang/srt/{path}:f")
    assert diagnose(log.replace("/v/lib/python3.12/site-packages", "/src/python")).category == "code-defect"


def test_a_package_off_its_pin_does_not_crowd_out_a_nearer_suspect(diagnose):
    versions = "sgl_kernel: 0.3.1\nflashinfer_python: 0.2.1\ntorch: 2.6.0\n"
    failure = failed("KeyError: 3", "sglang/srt/model_executor/a.py:step")
    found = diagnose(versions, SGLANG.format("--speculative-algorithm EAGLE"), failure).workarounds
    assert "--speculative-algorithm" in found[0].action
    assert sum(one.action.startswith("Install") for one in found) == 1


def test_the_options_of_one_feature_take_one_visible_place(diagnose):
    launch = "--moe-a2a-backend deepep --deepep-mode normal --deepep-config c.json"
    failure = failed("KeyError: 3", "sglang/srt/layers/moe/token_dispatcher/deepep.py:dispatch")
    found = diagnose(SGLANG.format(launch), failure).workarounds
    assert "--moe-a2a-backend" in found[0].action
    assert not any("--deepep" in one.action for one in found[:3])


def test_an_unknown_engine_gets_one_feature_in_both_spellings(diagnose):
    first = diagnose("RuntimeError: CUDA error: invalid device context\n").workarounds[0].action
    assert "In vLLM: Add --enforce-eager" in first and "In SGLang: Add --disable-cuda-graph" in first


def test_a_changed_call_into_a_library_is_the_installations_fault_without_frames_too(diagnose):
    for name in ("KTMoEWrapper.__new__", "BatchDecodeWithPagedKVCacheWrapper.plan"):
        assert (
            diagnose(f"TypeError: {name}() got an unexpected keyword argument 'x'\n").category
            == "environment"
        )


def test_a_key_of_the_options_file_is_advised_once(diagnose):
    failure = failed(
        "RuntimeError: CUDA error: an illegal memory access was encountered", "tensorrt_llm/_torch/a.py:step"
    )
    assert sum("cuda_graph_config" in one.action for one in diagnose(failure).workarounds) == 1


def test_pinned_host_memory_gets_no_advice_for_the_gpus(diagnose):
    failure = failed(
        '    torch.zeros(shape, pin_memory=pin_memory, device="cpu")\nRuntimeError: CUDA error: out of memory',
        "vllm/worker/cache_engine.py:_allocate_kv_cache",
    )
    actions = " ".join(one.action for one in diagnose(VLLM.format(""), failure).workarounds)
    assert "--swap-space" in actions and "--gpu-memory-utilization" not in actions


def test_an_unknown_engine_gets_each_engines_best_first(diagnose):
    best = diagnose(
        "", "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 MiB.\n"
    ).workarounds[:3]
    assert {"vLLM", "SGLang"} <= {one.action.split()[0] for one in best}
