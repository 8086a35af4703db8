"""Advice that names a version, of the engine or of a package."""

import pytest

from tests.advice.logs import RUNNER, failed

SLIP = failed("KeyError: 3", RUNNER)
IMPORT = "ImportError: cannot import name 'gone' from 'transformers.utils'"


@pytest.mark.parametrize(
    ("heading", "back", "ahead"),
    [
        ("vLLM Version: 0.11.0", "0.10.2", "0.11.1"),
        ("vLLM Version: 0.27.1", "0.26.0", "0.28.0"),  # 0.27.0 has what 0.27.1 has, less its fixes.
        ("vLLM Version: 0.20.0", "0.19.1", "0.20.2"),
        ("vLLM Version: 0.20.2rc1.dev148+g0c2e9d489", "0.20.1", "0.20.2"),
        ("image: vllm/vllm-openai:v0.19.0-cu130", "0.18.1", "0.19.1"),
        ("SGLang v0.5.12-cu130, B300", "0.5.11", "0.5.12.post1"),
        ("lmsysorg/sglang:v0.4.2.post1", "0.4.1.post7", "0.4.2.post4"),
    ],
)
def test_another_release_follows_the_two_best_guesses(diagnose, heading, back, ahead):
    third = diagnose(f"{heading}\nRuntimeError: CUDA error: invalid device context\n").workarounds[2]
    assert third.action.endswith(f"go back to {back}; if not, upgrade to {ahead} or later.")


def test_another_release_does_not_cost_the_command(diagnose):
    assert diagnose("vLLM API server version 0.11.0\n$ vllm serve org/m\n", SLIP).command


def test_a_full_gpu_is_no_reason_to_change_the_release(diagnose):
    error = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 MiB."
    found = diagnose("vLLM Version: 0.11.0\n", failed(error, RUNNER)).workarounds
    assert found and not any("release" in one.action for one in found)


@pytest.mark.parametrize(
    ("heading", "error", "start"),
    [
        ("vLLM Version: 0.7.3", IMPORT, "Install transformers==4.48.3: vllm 0.7.3 does not fit"),
        ("vLLM Version: 0.7.3", IMPORT.replace("transformers", "modelscope"), "Install modelscope==1.22.3"),
        ("vLLM Version: 0.7.3\ntransformers 4.48.3", IMPORT, "Install the `transformers` release that vllm"),
        ("vLLM Version: 0.8.3", "    llguidance.LLMatcher.check(a, b=b)\nTypeError: LLMatcher.check() got some positional-only arguments passed as keyword arguments: 'b'", "Install 'llguidance<0.8.0,>=0.7.9'"),
        ("vLLM Version: 0.8.3", "RuntimeError: operator torchvision::nms does not exist", "Install torchvision==0.21.0"),
    ],
)  # fmt: skip
def test_a_package_goes_back_to_what_the_release_was_made_with(diagnose, heading, error, start):
    assert diagnose(f"{heading}\n", failed(error, RUNNER)).workarounds[0].action.startswith(start)


def test_an_exceptions_class_tells_its_library_without_frames(diagnose):
    found = diagnose("vLLM: 0.27.0\nTransformers: 5.15.0\ntransformers.utils.LayerError: no\n").workarounds
    assert "Install transformers==5.14.1." in [one.action for one in found[:3]]


def test_a_plugin_is_matched_to_the_engine(diagnose):
    log = failed("AttributeError: 'list' object has no attribute 'ids'", RUNNER, "lmcache/adapter.py:build")
    actions = [one.action for one in diagnose("vLLM Version: 0.9.1\n", log).workarounds]
    assert "Install the `lmcache` release that was made for vLLM 0.9.1." in actions[:3]


@pytest.mark.parametrize(
    "error",
    [
        "AttributeError: 'NewConfig' object has no attribute 'rope_theta'",
        "ValueError: It has model type `new` but Transformers does not recognize this architecture.",
    ],
)
def test_one_package_gets_one_version(diagnose, error):
    log = failed(error, "vllm/config.py:read", "transformers/configuration_new.py:get")
    found = diagnose("vLLM Version: 0.7.3\n", log).workarounds
    assert sum("transformers" in one.action for one in found) == 1


def test_curled_quotes_change_nothing(diagnose):
    log = failed(IMPORT, "vllm/config.py:<module>")
    curled = log.replace(' "', " “").replace('",', "”,").replace(" '", " ‘").replace("'", "’")
    assert diagnose(curled).workarounds == diagnose(log).workarounds != []
