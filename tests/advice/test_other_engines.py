"""Advice for TensorRT-LLM and KTransformers."""

import pytest

from crashlens import pipeline
from crashlens.advice.release_index import FORK, ReleaseIndex
from crashlens.catalog.loader import load_catalog

TRT = "[TensorRT-LLM] TensorRT LLM version: {}\n$ trtllm-serve org/m {}\n"
KT = "$ python -m sglang.launch_server --model-path org/m --kt-method {}\n"
OLD = "ktransformers: {}\n$ python ktransformers/{}.py --model_path org/m {}\n"
FORK_ONLY = "FP8 --kt-expert-placement-strategy frequency"
WRAPPER = "sglang/srt/layers/moe/kt_ep_wrapper.py"
FAULT = "RuntimeError: CUDA error: unspecified failure"


def failed(place, error="KeyError: 3", line=1):
    path, function = place.split(":")
    frame = f'  File "/v/lib/python3.12/site-packages/{path}", line {line}, in {function}\n'
    return f"Traceback (most recent call last):\n{frame}{error}\n"


@pytest.fixture
def diagnose(tmp_path):
    def run(*texts):
        (tmp_path / "server.log").write_text("".join(texts))
        diagnosis = pipeline.examine([str(tmp_path / "server.log")], load_catalog([])).report.diagnosis
        return [workaround.action for workaround in diagnosis.workarounds], diagnosis.command

    return run


@pytest.mark.parametrize(
    ("launch", "failure", "words", "applied"),
    [
        (TRT.format("1.2.0", "--enable_attention_dp"), failed("tensorrt_llm/_torch/modules/fused_moe/communication/deep_ep.py:dispatch"),
         "TRTLLM_FORCE_COMM_METHOD=ALLGATHER", "--enable_attention_dp"),
        (TRT.format("1.2.0", ""), failed("tensorrt_llm/_torch/custom_ops/torch_custom_ops.py:nvfp4_gemm"), "nvfp4_gemm_config", None),
        (TRT.format("1.2.0", "--enable_chunked_prefill --port 1"), failed("tensorrt_llm/_torch/a.py:run_chunked_prefill"),
         "Drop enable_chunked_prefill", "org/m --port 1"),
        (TRT.format("1.3.0rc9", "--kv_cache_dtype nvfp4 --port 1"), failed("tensorrt_llm/_torch/a.py:fp4_kv"),
         "Drop kv_cache_dtype", "org/m --port 1"),
        (KT.format("FP8 --kt-gpu-experts-ratio 0.2 --kt-num-gpu-experts 8"), failed(f"{WRAPPER}:marlin_repack"),
         "--kt-gpu-experts-ratio 0,", "ratio 0 --kt-num-gpu-experts 8"),
        (KT.format(FORK_ONLY), failed(f"{WRAPPER}:_init_kt_gpu_experts_masks"), "Drop --kt-expert-placement-strategy", "FP8"),
        (KT.format("FP8 --kt-expert-lora-path /a"), failed(f"{WRAPPER}:_load_kt_expert_lora_weights"), "Drop --kt-expert-lora-path", "FP8"),
        (KT.format("FP8 --kt-cpu-infer 8"), "launch_server.py: error: unrecognized arguments: --kt-cpu-infer 8\n",
         "with --kt-cpuinfer", "FP8 --kt-cpuinfer 8"),
        ("sglang-kt  0.5.3\n" + KT.format("FP8"), failed("sglang/srt/a.py:<module>", "ModuleNotFoundError: No module named 'flashinfer'"),
         "flashinfer-python==0.6.3", None),
        ("kt-kernel  0.7.2\n" + KT.format(FORK_ONLY), failed("sglang/srt/a.py:<module>", "ModuleNotFoundError: No module named 'flashinfer'"),
         "flashinfer-python==0.6.3", None),
    ],
)  # fmt: skip
def test_the_best_workaround(diagnose, launch, failure, words, applied):
    actions, command = diagnose(launch, failure)
    assert words in actions[0]
    assert command.endswith(applied) if applied else command is None


SEGFAULT = 'Fatal Python error: Segmentation fault\n\nCurrent thread 0x00007f00 (most recent call first):\n  File "/v/site-packages/kt_kernel/utils/amx.py", line 1 in load_weights\n'
SAMPLER = failed("tensorrt_llm/_torch/pyexecutor/sampling_utils_flashinfer.py:sample")
TUNER = failed("tensorrt_llm/_torch/autotuner.py:choose_one")
ILLEGAL = failed(
    "tensorrt_llm/_torch/a.py:step", "RuntimeError: CUDA error: an illegal memory access was encountered"
)
CAPTURING = failed(
    "tensorrt_llm/_torch/a.py:step",
    "RuntimeError: CUDA error: operation not permitted when stream is capturing",
)
GRAPH = failed("ktransformers/util/cuda_graph_runner.py:capture", FAULT)
FULL = failed("ktransformers/operators/linear.py:forward", "torch.OutOfMemoryError: CUDA out of memory.")
NO_TRANSFORMERS = failed(
    "ktransformers/local_chat.py:<module>", "ModuleNotFoundError: No module named 'transformers'"
)


@pytest.mark.parametrize(
    ("failure", "words", "having", "lacking"),
    [
        (SAMPLER, "disable_flashinfer_sampling", TRT.format("1.2.1", ""), TRT.format("1.4.0rc1", "")),
        (ILLEGAL, "cuda_graph_config: null", TRT.format("1.2.0", ""), TRT.format("0.20.0", "")),
        (CAPTURING, "cuda_graph_config: null", TRT.format("1.2.0", ""), TRT.format("0.20.0", "")),
        (TUNER, "enable_autotuner", "$ trtllm-serve org/m\n", TRT.format("0.21.0", "")),
        (TUNER, "go back to 1.1.0", TRT.format("1.2.0", ""), "$ trtllm-serve org/m\n"),
        (TUNER, "upgrade to 1.2.0", TRT.format("1.2.0rc6", ""), TRT.format("1.2.0", "")),
        (SEGFAULT, "KT_KERNEL_CPU_VARIANT=avx2", KT.format("BF16"), KT.format("AMXINT4")),
        (SEGFAULT, '"llamafile"', OLD.format("0.3.2", "server/main", "--optimize_config_path a-amx.yaml"), OLD.format("0.3.2", "server/main", "")),
        (GRAPH, "--no-use_cuda_graph", OLD.format("0.3.2", "server/main", ""), OLD.format("0.3.2", "local_chat", "")),
        (GRAPH, "--use_cuda_graph=False", OLD.format("0.3.2", "local_chat", ""), OLD.format("0.3.2", "server/main", "")),
        (FULL, "--chunk_size", OLD.format("0.2.4", "server/main", ""), OLD.format("0.2.3", "server/main", "")),
        (FULL, "--chunk_prefill_size", OLD.format("0.2.3", "server/main", ""), OLD.format("0.2.4", "server/main", "")),
        (NO_TRANSFORMERS, "transformers==", OLD.format("0.2.1", "local_chat", ""), OLD.format("0.3.2", "local_chat", "")),
        (failed(f"{WRAPPER}:apply"), "go back to 0.6.3.post1", "sglang-kt  0.6.4\n" + KT.format("FP8"), "sglang: 0.5.9\n" + KT.format("FP8")),
    ],
)  # fmt: skip
def test_advice_is_given_only_where_it_applies(diagnose, failure, words, having, lacking):
    assert words in " ".join(diagnose(having, failure)[0])
    assert words not in " ".join(diagnose(lacking, failure)[0])


def test_the_fork_gets_its_own_options_and_none_of_a_later_sglang(advice, signature):
    later = {"action": "Add it.", "set": {"enforce_disable_flashinfer_allreduce_fusion": True}}
    given = advice(
        "sglang-kt  0.7.2\n" + KT.format("FP8"), signature(later, {"set": {"disable_cuda_graph": True}})
    )
    assert len(given.workarounds) == 1 and given.command.endswith("FP8 --disable-cuda-graph")


def test_frames_tell_the_forks_release(diagnose):
    index, names = ReleaseIndex(FORK), ("create_weights", "process_weights_after_loading", "apply")
    newest = index.bits[max(index.bits)]
    lines = {
        name: max(lines[0] for lines, bits in index.spans(WRAPPER, name) if bits & newest) for name in names
    }
    frames = (
        f'  File "/v/site-packages/{WRAPPER}", line {line}, in {name}\n' for name, line in lines.items()
    )
    actions, _ = diagnose(
        KT.format(FORK_ONLY), "Traceback (most recent call last):\n", *frames, "KeyError: 3\n"
    )
    assert any("another sglang-kt release" in action for action in actions)
