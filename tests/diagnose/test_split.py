import pytest

from crashlens.catalog.loader import load_catalog
from crashlens.pipeline import examine_texts
from tests.diagnose.scenario import (
    OOM,
    PEER_GONE,
    SIGQUIT,
    diagnose,
    died,
    origin_text,
    ready,
    say,
    start,
    traceback,
    work,
)

PORT_TAKEN = "OSError: [Errno 98] Address already in use"


def test_the_latest_failure_leads_and_the_earlier_one_is_listed():
    report = diagnose(start(), ready(), died(20, 0, OOM), start(100), ready(110), died(120, 1, "KeyError: 7"))
    assert origin_text(report) == "KeyError: 7"
    assert [run.category for run in report.other_runs] == ["gpu-oom"]


def test_a_restart_that_trips_over_the_dead_runs_port_does_not_lead():
    report = diagnose(start(), ready(), died(20, 0, OOM), start(100), died(105, 0, PORT_TAKEN))
    assert report.diagnosis.category == "gpu-oom"
    assert [(run.category, run.leftover) for run in report.other_runs] == [("communication", True)]


def test_a_taken_port_leads_where_no_run_died_before():
    assert diagnose(start(), died(5, 0, PORT_TAKEN)).diagnosis.category == "communication"


def test_a_healthy_restart_does_not_hide_the_crash():
    report = diagnose(start(), ready(), died(20, 0, OOM), say(21, SIGQUIT), start(100), ready(110), work(120))
    assert (report.outcome, report.diagnosis.category) == ("crash", "gpu-oom")


def test_each_run_has_its_own_facts():
    report = diagnose(start(tp=2), ready(), died(20, 0, OOM), start(100, tp=4), ready(110), died(120, 3, OOM))
    assert report.environment.parallelism["tp"] == 4


def test_runs_in_separate_files_are_ordered_by_time_not_by_name():
    late = start(900) + ready(910) + died(920, 0, "KeyError: 7")
    report = diagnose(a=late, b=start() + ready() + died(20, 0, OOM))
    assert origin_text(report) == "KeyError: 7"
    assert len(report.other_runs) == 1


def test_nodes_whose_clocks_differ_are_one_run():
    report = diagnose(node0=start() + died(20, 0, OOM), node1=start(7200) + died(7221, 1, PEER_GONE))
    assert (report.diagnosis.origin.rank, report.other_runs) == (0, [])


def replica(second, error):
    return start() + ready() + work(15) + died(second, 0, error)


def in_one_stream(**pods):
    lines = [(line, name) for name, text in pods.items() for line in text.splitlines(keepends=True)]
    return "".join(f"[pod/{name}/server] {line}" for line, name in lines)


@pytest.mark.parametrize("apart", [30, 16_000], ids=["together", "hours apart"])
@pytest.mark.parametrize("layout", [lambda **pods: diagnose(**pods), lambda **pods: diagnose(in_one_stream(**pods))], ids=["files", "stream"])  # fmt: skip
def test_two_replicas_that_fail_are_two_failures(layout, apart):
    report = layout(a=replica(300, "KeyError: 7"), b=replica(300 + apart, OOM))
    first_leads = apart == 30
    assert [report.diagnosis.category, *(run.category for run in report.other_runs)] == (
        ["code-defect", "gpu-oom"] if first_leads else ["gpu-oom", "code-defect"]
    )
    assert not any("KeyError" in one.text or "memory" in one.text for one in report.symptoms)


def test_two_bare_tracebacks_hours_apart_are_two_failures():
    report = diagnose(a=died(300, 0, "KeyError: 7"), b=died(16_000, 0, OOM))
    assert (origin_text(report), len(report.other_runs)) == (OOM, 1)


def test_a_healthy_replicas_requests_are_not_the_dead_ones():
    logged = say(300, "Step failed", 0) + traceback("KeyError: 7")
    healthy = start() + ready() + "".join(work(second) for second in range(20, 900, 60))
    assert origin_text(diagnose(a=start() + ready() + work(15) + logged, b=healthy)) == "KeyError: 7"


def test_standard_output_and_error_are_one_server():
    texts = [("job.err", died(300, 0, OOM)), ("job.out", start(tp=4) + ready() + work(15))]
    report = examine_texts(texts, load_catalog()).report
    assert (report.diagnosis.phase, report.environment.parallelism["tp"]) == ("serving", 4)


def test_a_copy_of_a_log_is_no_second_failure():
    assert diagnose(a=replica(300, OOM), b=replica(300, OOM)).other_runs == []


@pytest.mark.parametrize(
    "failed",
    [
        "[TensorRT-LLM] TensorRT-LLM version: 1.0.0\nError: ucc_module.c:273 - the library lacks threads\n",
        "node7: srun: error: node7: task 0: Exited with exit code 1\n" + traceback(OOM),
    ],
    ids=["a last error line", "a launcher's line first"],
)
def test_a_log_without_a_start_does_not_join_a_healthy_server(failed):
    alone, beside = diagnose(failed), diagnose(failed, replica=start() + ready() + work(20) + work(4000))
    assert (beside.outcome, beside.fingerprint) == (alone.outcome, alone.fingerprint)
    assert beside.environment.model is None


@pytest.mark.parametrize("prefix", ["[pod/{}/server] ", "{}  | "])
def test_a_pod_that_never_starts_is_not_saved_by_its_replica(prefix):
    failed = "usage: vllm serve [-h]\nvllm: error: unrecognized arguments: --dtpe half\n"
    lines = [prefix.format("llm-1") + line for line in failed.splitlines(keepends=True)]
    lines += [
        prefix.format("llm-2") + line for line in (start() + ready() + work(20)).splitlines(keepends=True)
    ]
    diagnosis = diagnose(*lines).diagnosis
    assert (diagnosis.category, diagnosis.phase) == ("configuration", "startup")


@pytest.mark.parametrize("prefix", ["{}: ", "node{}: ", "(ServeReplica:default:LLM pid=1{}) "])
def test_a_replica_that_serves_on_does_not_hide_its_neighbours_death(prefix):
    def tagged(number, text):
        return "".join(prefix.format(number) + line for line in text.splitlines(keepends=True))

    up = start() + ready() + work(20)
    later = "".join(work(second) for second in range(40, 400, 40))
    report = diagnose(tagged(0, up), tagged(1, up), tagged(0, traceback(OOM)), tagged(1, later))
    assert report.diagnosis.category == "gpu-oom"
    assert report.environment == diagnose(up, traceback(OOM)).environment
    assert report.environment.engine == "sglang"


def test_an_export_that_names_only_pods_keeps_them_apart():
    served = 'INFO:     10.0.0.9:4000 - "POST /v1/completions HTTP/1.1" 200 OK'
    failed = traceback("AssertionError: no room", "main", "load_model").splitlines()
    rows = [("llm-a", served), *(("llm-b", line) for line in failed), *[("llm-a", served)] * 9]
    export = "".join(
        f'2026-03-02T10:00:{at:02}Z {{pod="{pod}"}} {line}\n' for at, (pod, line) in enumerate(rows)
    )
    report = diagnose(export)
    assert (report.outcome, report.diagnosis.phase) == ("crash", "startup")
