import re

import pytest

from crashlens.advice.features import features_of
from crashlens.advice.fitting import settings_in
from crashlens.advice.release_index import INDEXED, ReleaseIndex, index_of
from crashlens.advice.releases import Release, fit
from crashlens.catalog.loader import load_catalog
from crashlens.engines import section
from crashlens.model.events import Frame
from crashlens.parsers.facts import canonical
from crashlens.parsers.facts.index import FactIndex

LAUNCH = "python -m sglang.launch_server --model-path org/m"
GRAPHS = {"action": "Add --disable-cuda-graph.", "set": {"disable_cuda_graph": True}}
NEW = "--disable-decode-cuda-graph --disable-prefill-cuda-graph"


@pytest.mark.parametrize(
    ("version", "flags"), [("0.4.6", "--disable-cuda-graph"), ("1.0.1", NEW), ("9.0.0", NEW)]
)
def test_an_option_is_spelled_as_the_release_has_it(advice, signature, version, flags):
    given = advice(f"sglang: {version}\n{LAUNCH}", signature(GRAPHS))
    assert (given.workarounds[0].action, given.command) == (f"Add {flags}.", f"{LAUNCH} {flags}")
    assert any("newest release" in note.text for note in given.notes) == (version == "9.0.0")


def test_for_an_unknown_release_both_spellings_are_named_and_no_command(advice, signature):
    given = advice(LAUNCH, signature(GRAPHS))
    assert "--disable-cuda-graph" in given.workarounds[0].action and NEW in given.workarounds[0].action
    assert given.command is None


@pytest.mark.parametrize(("version", "offered"), [("0.11.0", False), ("0.20.0", True)])
def test_a_variable_that_the_release_does_not_read_is_left_out(advice, signature, version, offered):
    remedies = (
        {"set": {"env.VLLM_ENABLE_CUDA_COMPATIBILITY": 1}},
        {"action": "Raise VLLM_ENGINE_READY_TIMEOUT_S."},
    )
    given = advice(f"vLLM Version: {version}\nvllm serve o/m", signature(*remedies))
    assert len(given.workarounds) == 2 * offered


def test_frames_tell_the_release():
    places = [
        ("step", "engine/llm_engine.py", 1386),
        ("execute_model", "executor/gpu_executor.py", 134),
        ("execute_model", "worker/worker_base.py", 327),
        ("execute_model", "worker/model_runner.py", 1665),
    ]
    index = index_of("vllm")
    frames = [Frame(function, f"/v/site-packages/vllm/{path}", line) for function, path, line in places]
    fitting = list(map(str, index.versions(fit(index, frames))))
    assert "0.6.3" in fitting and len(fitting) <= 4
    assert not fit(index, [frame._replace(line=90_000) for frame in frames])


@pytest.mark.parametrize("engine", INDEXED)
def test_shipped_advice_names_only_what_some_release_has(engine):
    release, own = Release(engine, FactIndex(), ()), tuple(section("processes")[engine]["variables"])
    catalog = load_catalog([])
    advised = [
        (feature.name, switch.get("set", {}), switch.get("do", ""))
        for feature in features_of(engine)
        for switch in feature.switches
    ]
    advised += [
        (signature.id, {canonical(name): value for name, value in remedy.set.items()}, remedy.action)
        for signature in map(catalog.get, catalog.ids)
        for remedy in signature.workarounds
        if engine in (remedy.engines or [signature.component])
        and not re.search("patch|docker|pip|ray ", remedy.action)
    ]
    unknown = [
        (source, name)
        for source, settings, action in advised
        for name, value in (dict.fromkeys(settings_in(action).values()) | settings).items()
        if (not name.startswith("env.") or name[4:].startswith(own)) and not release.having(name, value)
    ]
    assert len(advised) > 50 and unknown == []


def test_advice_for_ktransformers_names_only_options_that_its_fork_of_sglang_has():
    catalog, index = load_catalog([]), ReleaseIndex("sglang-kt")
    texts = [str(feature.switches) for feature in features_of("ktransformers")]
    texts += [remedy.action for name in catalog.ids for remedy in catalog.get(name).workarounds]
    flags = {
        "--" + name.replace("_", "-") for name in re.findall(r"(?:--|')(kt[-_][\w-]*\w)", " ".join(texts))
    }
    assert len(flags) > 4 and [flag for flag in flags if not index.having("options", flag)] == []


def test_every_feature_is_well_formed():
    for feature in (feature for engine in section("features") for feature in features_of(engine)):
        assert feature.sign or feature.odds, feature.name
        assert not any(re.search(text, "") for text in (feature.sign, feature.when, feature.chosen) if text)
        for switch in feature.switches:
            assert set(switch) <= {"set", "unset", "do", "to", "cost", "install", "needs", "releases"}, (
                feature.name
            )
