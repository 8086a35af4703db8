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
        ("vllm serve: error: argument --tool-call-parser: invalid choice: 'new' (choose from 'a')", "a release that has new"),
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
