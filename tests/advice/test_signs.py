"""What in a failure points to a cure: its words, the lines beside it and the launch."""

import pytest

from tests.advice.logs import RUNNER, SGLANG, VLLM, failed

ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered\n"
NAN = "Assertion `probability tensor contains either `inf`, `nan` or element < 0` failed.\n"


def best(diagnosis):
    return " | ".join(one.action for one in diagnosis.workarounds[:3])


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("ImportError: librdmacm.so.1: cannot open shared object file", "apt-get install librdmacm1"),
        ("ImportError: libGL.so.1: cannot open shared object file", "opencv-python-headless"),
        ("ImportError: libstdc++.so.6: version `GLIBCXX_3.4.32' not found", "LD_PRELOAD"),
        (failed("ImportError: libcudart.so.13: cannot open shared object file", "nixl/a.py:<module>"), "build of `nixl`"),
        ("RuntimeError: build failed\n/usr/bin/ld: cannot find -lcuda", "libcuda.so on LIBRARY_PATH"),
        ("a.cu:3:10: fatal error: cublasLt.h: No such file or directory", "development packages"),
        ("RuntimeError: Could not find nvcc and default cuda_home='/x' doesn't exist", "flashinfer-jit-cache"),
        ("RuntimeError: set_mempolicy: Operation not permitted", "SYS_NICE"),
        ("AttributeError: libnvidia-ml.so.1: undefined symbol: nvmlDeviceGetNew", "nvidia-ml-py"),
        ("TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'", "newer Python"),
        ("RuntimeError: Could not load libtorchcodec.", "ffmpeg"),
        ("tvm::ffi::Error: TypeAttr `__ffi_repr__` is already registered", "apache-tvm-ffi"),
        ("Fatal Python error: Floating point exception", "nvidia-cublas"),
        ("AttributeError: `np.float_` was removed in the NumPy 2.0 release.", "numpy<2"),
        ("RuntimeError: CUDA driver error: device not ready", "expandable_segments:False"),
        (VLLM.format("").replace("0.11.0", "0.30.0") + "RuntimeError: UVA is not available", "VLLM_WSL2_ENABLE_PIN_MEMORY=1"),
        (VLLM.format("") + "ValueError: No common block size for 16.", "--block-size"),
        (VLLM.format("").replace("org/m", "Qwen/Qwen3.5-27B") + ILLEGAL, "--no-enable-prefix-caching"),
        ("export VLLM_ALLOW_LONG_MAX_MODEL_LEN=1\n" + VLLM.format("") + ILLEGAL, "Lower --max-model-len"),
        (VLLM.format("--quantization fp8") + "torch.ops._C.cutlass_scaled_mm\nRuntimeError: Error Internal", "Drop --quantization"),
        (SGLANG.format("") + "-> run_sampler\n-> top_p_sampling_from_probs\n" + ILLEGAL, "--sampling-backend"),
        (SGLANG.format("--quantization modelopt_fp4") + NAN, "--fp4-gemm-backend"),
        (VLLM.format("") + "vllm: error: unrecognized arguments: -enforce-eager", "two dashes: --enforce-eager"),
        (VLLM.format("") + "vllm: error: unrecognized arguments: --max-num-tokens 9", "meant --max-num-batched-tokens"),
        ("vllm serve: error: argument --limit-mm-per-prompt: Value image=4 cannot be converted to <function loads>.", "as JSON"),
        ("vllm serve: error: argument --tool-call-parser: invalid choice: 'new' (choose from 'a')", "If new is no slip"),
        (VLLM.format("--tool-call-parser hermez") + "KeyError: 'invalid tool call parser: hermez (chose from { glm45,hermes })'", "The nearest is hermes"),
        ("AttributeError: module 'cutlass.cute' has no attribute 'Gone'", "`quack-kernels`"),
        ("launch_server.py: error: unrecognized arguments: --max-loaded-loras 1", "upgrade to SGLang 0.4.10.post2"),
        ("$ llama-server -m m.gguf\nCUDA error: no kernel image is available for execution on the device", "CMAKE_CUDA_ARCHITECTURES"),
        (VLLM.format("") + "RuntimeError: masked_scatter: expected more elements in source", "Raise --max-num-batched-tokens"),
        ("export PYTHONPATH=/x\n" + failed("ImportError: cannot import name 'A' from 'tokenizers' (/x/tokenizers/__init__.py)", RUNNER), "tokenizers off PYTHONPATH"),
        (SGLANG.format("") + failed("RuntimeError: vllm::fused_moe() is missing value for argument 'a'.", "sglang/srt/a.py:b", "torch/_ops.py:__call__"), "`vllm` release that sglang"),
    ],
)  # fmt: skip
def test_the_cure_is_among_the_visible_workarounds(diagnose, log, words):
    assert words in best(diagnose(log + "\n"))


def test_what_only_serving_uses_is_no_suspect_at_start_up(diagnose):
    starting = failed(ILLEGAL, "sglang/srt/model_executor/model_runner.py:init_memory_pool")
    serving = starting.replace("init_memory_pool", "run_batch")
    launch = SGLANG.format("")
    for log, suspected in ((starting, False), (serving, True)):
        actions = " ".join(one.action for one in diagnose(launch, log).workarounds)
        assert ("--disable-overlap-schedule" in actions) == suspected


def test_an_origin_out_of_sight_gets_only_what_the_launch_opts_into(diagnose):
    dead = "vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue.\n"
    diagnosis = diagnose(VLLM.format("--kv-cache-dtype fp8"), dead)
    assert diagnosis.category == "unknown" and diagnosis.command is None
    assert [one.basis for one in diagnosis.workarounds] == ["launch", "packages"]
    assert "Nothing shows" in diagnosis.workarounds[0].note


def test_a_clients_words_are_no_sign(diagnose):
    sent = "INFO 07-21 16:24:08 [logger.py:40] Received request a: prompt: 'x\n-> flashinfer_sampling\n', params: none\n"
    assert "SAMPLER" not in best(diagnose(VLLM.format(""), sent, failed("KeyError: 3", RUNNER)))


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (SGLANG.format("--hicache-io-backend kernel") + ILLEGAL + "CUDA kernel errors might be asynchronously reported at some other API call.", "the error names"),
        (SGLANG.format("") + failed("AttributeError: 'CacheConfig' object has no attribute 'size'", "sglang/srt/managers/a.py:run_batch"), "transformers"),
        (SGLANG.format("") + "AssertionError: n=64 must be divisible by 128", "--tp-size"),
        (VLLM.format("") + "ValueError: No luck with C(a=1, b=2, c=3, kv_cache_dtype=auto, block_size=None).", "the error names"),
        (SGLANG.format("") + "Exception: Capture cuda graph failed: no\nPossible solutions:\n1. set --mem-fraction-static to a smaller value (e.g., 0.8 or 0.7)", "program says"),
        (SGLANG.format("--moe-a2a-backend deepep") + failed(ILLEGAL, "deep_gemm/api.py:run"), "JIT_DEEPGEMM"),
        ("export SGLANG_SPEC_NAN_DETECTION=1\n" + SGLANG.format("") + NAN, "NAN_DETECTION"),
        (SGLANG.format("--schedule-policy fcfs --hicache-write-policy write_through") + ILLEGAL, "-policy"),
        (VLLM.format("") + "safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge", "another vLLM release"),
        ("$ llama-server -m m.gguf --no-warmup\nzsh: segmentation fault  llama-server -m m.gguf --no-warmup", "the error names"),
        ("sglang: 3.0\n" + ILLEGAL, "another SGLang release"),
    ],
)  # fmt: skip
def test_a_chance_likeness_is_no_advice(diagnose, log, words):
    assert words not in " ".join(one.action for one in diagnose(log + "\n").workarounds)


def test_a_safe_cure_comes_before_the_programs_override(diagnose):
    error = (
        "ValueError: User-specified max_model_len (9000) is greater than the derived max_model_len (8192)."
        " Please set VLLM_ALLOW_LONG_MAX_MODEL_LEN=1."
    )
    first, second = diagnose(VLLM.format("--max-model-len 9000"), failed(error, RUNNER)).workarounds
    assert "Drop --max-model-len" in first.action and "ALLOW_LONG" in second.action


@pytest.mark.parametrize(
    "launch",
    [
        "A=1\nexport A\nvllm serve org/m --port 1",
        "set -a\nA=1\nvllm serve org/m --port 1",
        "vllm serve --model [path to the model] --port 1",
        "vllm serve org/m --port 1\npython -m sglang.launch_server --model-path org/m --port 1",
    ],
)
def test_no_command_where_the_launch_cannot_be_told(diagnose, launch):
    assert diagnose("vLLM Version: 0.11.0\nvllm serve org/m --port 1\n", ILLEGAL).command
    assert diagnose(f"vLLM Version: 0.11.0\n{launch}\n", ILLEGAL).command is None


def test_a_bare_launch_at_a_prompt_tells_the_engine(diagnose):
    assert diagnose("$ vllm serve mine\n", ILLEGAL).command == "vllm serve mine --enforce-eager"
