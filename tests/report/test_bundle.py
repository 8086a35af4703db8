import io
import json
import os
import zipfile
from pathlib import Path

import pytest

from crashlens import pipeline
from crashlens.catalog.loader import load_catalog
from crashlens.model.errors import InputError
from crashlens.report.bundle import disagreements, render_bundle
from crashlens.report.redacted import redactor_for

DATA = Path(__file__).parent / "data"
EVIDENCE = "crashlens-bundle.json"
PRIVATE = [
    "alice",
    "zeus-07",
    "10.20.30.40",
    "opensesame99",
    "my diary",
    "hf_" + "Zq3xK9mB2vN7cL4pR8sT1wY6uJ5hG0fD2a",
]
LOG = f"""\
HF_TOKEN={PRIVATE[-1]} vllm serve /home/alice/m --api-key opensesame99 --tensor-parallel-size 2
zeus-07:411:411 [0] NCCL INFO Bootstrap : Using eth0:10.20.30.40<0>
INFO 03-02 09:10:09 [launcher.py:46] Starting
INFO:     10.20.30.40:5000 - "POST /v1/completions HTTP/1.1" 200 OK
INFO 03-02 09:10:10 [logger.py:39] Received request c-1: prompt: 'my diary', params: SamplingParams(n=1)
zeus-07:411:411 [0] misc/socket.cc:49 NCCL WARN socketProgress: Connection closed by remote peer 10.20.30.40<5000>
Traceback (most recent call last):
  File "/home/alice/venv/lib/python3.12/site-packages/vllm/v1/engine/core.py", line 7, in step
    self.table[key]
KeyError: 'no slot on zeus-07 for opensesame99'
"""


@pytest.fixture(scope="module")
def catalog():
    return load_catalog()


def bundle_of(path, catalog, baseline=None, **options):
    found = pipeline.examine([str(path)], catalog, baseline=baseline)
    return found.report, render_bundle(found, redactor_for(found.incident), **options)


def members(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def verdict(report):
    diagnosis = report.diagnosis
    found = diagnosis and (
        diagnosis.signature,
        diagnosis.category,
        diagnosis.origin.rank,
        diagnosis.origin.kernel,
    )
    return report.outcome, found, report.fingerprint


def check_round_trips(cases, catalog, tmp_path):
    differing = {}
    for case in cases:
        report, packed = bundle_of(case, catalog)
        (tmp_path / "b.zip").write_bytes(packed)
        again = pipeline.examine([str(tmp_path / "b.zip")], catalog).report
        if verdict(again) != verdict(report):
            differing[case.name] = verdict(report), verdict(again)
    assert cases
    assert differing == {}


def test_every_sample_gives_the_same_answer_from_its_bundle(samples, catalog, tmp_path):
    check_round_trips([path for path in samples.iterdir() if path.is_dir()], catalog, tmp_path)


@pytest.mark.parametrize("group", ["seeds", "incidents", "logs", "reports", "issues"])
def test_labelled_cases_give_the_same_answer_from_their_bundles(shared_cases, group, catalog, tmp_path):
    cases = [path for path in sorted((shared_cases / group).iterdir()) if path.name != "labels.jsonl"]
    # All of them take most of a minute, which only CI spends.
    check_round_trips(cases if os.environ.get("CI") else cases[:: 1 + len(cases) // 20], catalog, tmp_path)


def test_nothing_private_is_in_any_member_and_line_numbers_are_kept(catalog, tmp_path):
    (tmp_path / "zeus-07.log").write_text(LOG)
    report, packed = bundle_of(tmp_path / "zeus-07.log", catalog)
    found = members(packed)
    assert [value for value in PRIVATE if value in json.dumps(found)] == []
    excerpt = found["excerpts/redacted-host-1.log.txt"]
    assert "     10 | KeyError: 'no slot on redacted-host-1 for redacted-secret-" in excerpt
    assert "--tensor-parallel-size 2" in excerpt
    assert "200 OK" in excerpt
    assert json.loads(found["report.json"])["redacted"] >= 5
    assert disagreements(packed, report, catalog) == []
    assert bundle_of(tmp_path / "zeus-07.log", catalog)[1] == packed


def test_an_unpacked_bundle_gives_the_same_answer(samples, catalog, tmp_path):
    report, packed = bundle_of(samples / "moe-all-to-all-hang", catalog)
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    assert verdict(pipeline.examine([str(tmp_path)], catalog).report) == verdict(report)


def test_a_bundle_that_would_be_too_large_keeps_what_is_cited_and_says_so(catalog, tmp_path):
    warnings = (
        f"ERROR 03-02 09:00:00 [a.py:1] cannot cache {'abcdefghij'[n % 10] * (n % 97)}{n**9}\n"
        for n in range(3000)
    )
    (tmp_path / "a.log").write_text("".join(warnings) + LOG)
    report, whole = bundle_of(tmp_path / "a.log", catalog)
    report, packed = bundle_of(tmp_path / "a.log", catalog, largest=len(whole) // 2)
    assert len(packed) <= len(whole) // 2
    assert "to keep the bundle small" in members(packed)[EVIDENCE]
    assert disagreements(packed, report, catalog) == []
    with pytest.raises(InputError, match="does not fit"):
        bundle_of(tmp_path / "a.log", catalog, largest=100)


def test_what_a_baseline_made_noise_does_not_come_back(catalog, tmp_path):
    routine = 'Traceback (most recent call last):\n  File "probe.py", line 3, in probe\nOSError: no sensor\n'
    (tmp_path / "good.log").write_text(routine)
    (tmp_path / "bad.log").write_text(routine + "Fatal Python error: Aborted\n" + routine)
    report, packed = bundle_of(tmp_path / "bad.log", catalog, baseline=[str(tmp_path / "good.log")])
    assert disagreements(packed, report, catalog) == []


def test_a_version_1_bundle_still_opens(catalog):
    """Never write this fixture anew: it stands for the bundles that are attached to issues."""
    report = pipeline.examine([str(DATA / "bundle-v1.zip")], catalog).report
    assert (report.outcome, report.diagnosis.origin.rank) == ("hang", 5)
    assert "finalizeKernelVecLoad" in report.diagnosis.origin.kernel
    assert report.environment.engine == "sglang"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2, "chains": "of a new shape"}, "needs a newer crashlens"),
        ({"lines": []}, "damaged bundle"),
        ({"chains": [{"log": "a", "events": []}]}, "damaged bundle"),
        ({"files": 7}, "damaged bundle"),
        (
            {
                "chains": [
                    {
                        "log": "a",
                        "events": [{"kind": "status", "text": "", "file": "a", "details": {"running": ""}}],
                    }
                ]
            },
            "wrong type",
        ),
    ],
)
def test_a_bundle_that_cannot_be_read_is_refused_with_the_cause(catalog, tmp_path, change, cause):
    evidence = json.loads(members((DATA / "bundle-v1.zip").read_bytes())[EVIDENCE]) | change
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr(EVIDENCE, json.dumps(evidence))
    with pytest.raises(InputError, match=rf"b\.zip.*{cause}"):
        pipeline.examine([str(tmp_path / "b.zip")], catalog)
