"""The four founding failures: what is said of each sample, of its bare log, and of its near misses."""

import re
import shutil

import pytest

import crashlens

REPLAY = "segfault-in-graph-replay"
TCPSTORE = "tcpstore-broken-pipe"
MOE = "moe-all-to-all-hang"
MTP = "illegal-address-under-mtp"
SIGNATURES = {
    REPLAY: "kt-mtp-graph-replay-segfault",
    TCPSTORE: "kt-amx-capture-segfault",
    MOE: "sglang-pd-moe-a2a-deadlock",
    MTP: "trtllm-dsv4-mtp-dense-graph-ima",
}


@pytest.fixture
def altered(samples, tmp_path):
    """Analyze a copy of a sample without the files that match `drop`, and with `changes` made in the rest."""

    def analyze(name, changes=None, drop=()):
        folder = shutil.copytree(samples / name, tmp_path / name)
        for pattern in drop:
            for path in list(folder.rglob(pattern)):
                path.unlink()
        files = [path for path in folder.rglob("*") if path.is_file()]
        for old, new in (changes or {}).items():
            made = 0
            for path in files:
                text, count = re.subn(old, new, path.read_text(), flags=re.MULTILINE)
                path.write_text(text)
                made += count
            assert made, f"{name} no longer holds {old}"
        return crashlens.analyze(folder)

    return analyze


def actions(diagnosis, status):
    return [workaround.action for workaround in diagnosis.workarounds if workaround.status == status]


def explanation(diagnosis):
    notes = [*diagnosis.cause, *diagnosis.reasons, *diagnosis.origin.notes]
    return " ".join([diagnosis.summary, *(note.text for note in notes)])


def test_segfault_in_graph_replay(samples):
    report = crashlens.analyze(samples / REPLAY)
    diagnosis = report.diagnosis
    assert (report.outcome, diagnosis.category, diagnosis.phase) == ("crash", "native-crash", "serving")
    assert diagnosis.signature == SIGNATURES[REPLAY]
    for words in ("native thread", "CUDA graph", "EAGLE/MTP verify", "KTransformers CPU experts"):
        assert words in explanation(diagnosis)
    assert "--speculative-" in actions(diagnosis, "confirmed")[0]
    assert any("TORCH_CUDA_ARCH_LIST" in action for action in actions(diagnosis, "ineffective"))
    assert "--kt-method" in diagnosis.command
    assert "--speculative" not in diagnosis.command


def test_tcpstore_broken_pipe(samples):
    report = crashlens.analyze(samples / TCPSTORE)
    diagnosis = report.diagnosis
    assert (report.outcome, diagnosis.category, diagnosis.phase) == ("crash", "native-crash", "startup")
    assert diagnosis.signature == SIGNATURES[TCPSTORE]
    assert diagnosis.origin.rank == 0
    assert "Segfault encountered" in diagnosis.origin.evidence[0].text
    assert "graph capture" in diagnosis.summary
    assert "NUMA nodes without CPUs" in explanation(diagnosis)
    assert {workaround.status for workaround in diagnosis.workarounds} == {"untested"}
    pipes = [symptom for symptom in report.symptoms if "sendBytes failed" in symptom.text]
    assert [(symptom.count, symptom.ranks) for symptom in pipes] == [(6, [1, 2, 3])]
    assert any("EOFError" in symptom.text for symptom in report.symptoms)


def test_moe_all_to_all_hang(samples):
    report = crashlens.analyze(samples / MOE)
    diagnosis = report.diagnosis
    assert (report.outcome, diagnosis.category) == ("hang", "hang")
    assert diagnosis.signature == SIGNATURES[MOE]
    assert diagnosis.origin.rank == 5
    assert "finalizeKernelVecLoad" in diagnosis.origin.kernel
    assert any("watchdog timeout" in symptom.text for symptom in report.symptoms)
    cap, eager = actions(diagnosis, "confirmed")
    assert "--max-running-requests 3200" in cap
    assert "--disable-cuda-graph" in eager


def test_moe_all_to_all_hang_told_in_prose(tmp_path):
    issue = tmp_path / "issue.md"
    issue.write_text(
        "Our decode worker hangs after a few minutes under load.\n\n"
        "In cuda-gdb, three ranks are spinning in moeA2ACombineKernel and the fourth sits in "
        "finalizeKernelVecLoad. The watchdog kills the worker five minutes later.\n\n"
        "python3 -m sglang.launch_server --model-path /models/moe --tp 4 --dp-size 4 --enable-dp-attention\n"
    )
    diagnosis = crashlens.analyze(issue).diagnosis
    assert diagnosis.signature == SIGNATURES[MOE]
    assert diagnosis.confidence != "high"
    assert "finalizeKernelVecLoad" in diagnosis.origin.kernel
    assert "--max-running-requests 1600" in diagnosis.workarounds[0].action


def test_illegal_address_under_mtp(samples):
    report = crashlens.analyze(samples / MTP)
    diagnosis = report.diagnosis
    assert (report.outcome, diagnosis.category) == ("crash", "gpu-fault")
    assert diagnosis.signature == SIGNATURES[MTP]
    assert not diagnosis.origin.observed
    assert any("sampler_event.synchronize" in (frame.code or "") for frame in diagnosis.detected_at.frames)
    assert "while a CUDA graph replays" in explanation(diagnosis)
    assert any("CuError" in symptom.text for symptom in report.symptoms)
    assert "cuda_graph_config.enable_padding: true" in actions(diagnosis, "confirmed")[0]
    assert any("only make it rarer" in (workaround.cost or "") for workaround in diagnosis.workarounds)
    assert not any("CUDA_LAUNCH_BLOCKING" in step for step in diagnosis.next_steps)
    [blocking] = [one for one in diagnosis.workarounds if "CUDA_LAUNCH_BLOCKING" in one.action]
    assert blocking.status == "ineffective"
    assert "will not locate it" in blocking.cost


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_bare_log_is_enough(altered, name):
    arguments = {} if name == MTP else {r"^.*server_args=.*\n": ""}
    report = altered(name, arguments, drop=("*.sh", "*.yaml", "lscpu.txt"))
    assert report.diagnosis.signature == SIGNATURES[name]


@pytest.mark.parametrize("name", [REPLAY, TCPSTORE, MTP])
def test_other_paths_and_prefixes_change_nothing(altered, name):
    changes = {
        "/opt/venv": "/home/ops/conda/envs/serve",
        r"^(?=.*\n)": "2026-08-01T10:00:00.000000000Z stderr F ",
    }
    report = altered(name, changes, drop=("*.sh", "*.yaml", "lscpu.txt"))
    assert report.diagnosis.signature == SIGNATURES[name]


NEAR_MISSES = {
    "a segfault in replay without speculation": (
        REPLAY,
        {r"^.*eagle_worker_v2.*\n": ""},
        "segmentation-fault",
    ),
    "a segfault in verify outside replay": (REPLAY, {r"^.* in replay\n": ""}, "segmentation-fault"),
    "a segfault of the Python thread itself": (
        REPLAY,
        {"^Thread 0x00007d7a": "Current thread 0x00007d7a", r"^!!!!!!! Segfault[\s\S]*": ""},
        "segmentation-fault",
    ),
    "a segfault before graph capture": (TCPSTORE, {r"^.*Captur(e|ing) .*\n": ""}, "segmentation-fault"),
    "an illegal address without MTP": (
        MTP,
        {"speculative/spec_sampler_base": "pyexecutor/sampler", r"^speculative_config:\n.*\n.*\n": ""},
        "cuda-illegal-address",
    ),
}


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_gets_the_general_answer(altered, miss):
    name, changes, general = NEAR_MISSES[miss]
    assert altered(name, changes).diagnosis.signature == general


def test_a_bare_time_out_gets_the_general_answer(altered):
    diagnosis = altered(MOE, drop=("pyspy_*", "cudagdb_*")).diagnosis
    assert diagnosis.signature == "sglang-watchdog"
    assert not any("--max-running-requests" in workaround.action for workaround in diagnosis.workarounds)


def test_a_rank_that_lags_elsewhere_is_another_hang(altered):
    report = altered(MOE, {"moe::dev::finalize::finalizeKernelVecLoad": "flashinfer::BatchDecodeKernel"})
    assert (report.outcome, report.diagnosis.origin.rank) == ("hang", 5)
    assert report.diagnosis.signature != SIGNATURES[MOE]


def test_the_healthy_run_is_quiet(samples):
    assert crashlens.analyze(samples / "healthy-run").outcome == "none"


def test_the_healthy_run_as_a_baseline_points_at_speculation(samples):
    first = crashlens.analyze(samples / REPLAY, baseline=samples / "healthy-run").differences[0]
    assert first.name.startswith("speculative_")
    assert first.implicated
