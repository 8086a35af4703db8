"""No input raises: a file is analysed, or refused with its name and a cause."""

from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crashlens
from tests.fuzz.damage import damage
from tests.fuzz.targets import TARGETS
from tests.properties import incidents
from tests.properties.seeded import examples, seeds

_NAMES = [
    "server.log",
    "issue.md",
    "dmesg.txt",
    "pyspy_rank1.json",
    "nccl_trace_rank_0",
    "options.yaml",
    "a.gz",
]
_STARTS = [
    b"", b"\x1f\x8b\x08\0", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ\0", b"BZh91AY&SY", b"PK\3\4", b"\x80\2}", b"\xff\xfe",
    b"\xef\xbb\xbf", b'{"log":"', b'[{"', b'"', b"__CURSOR=", b"2026-03-02T09:00:00Z stderr P ", b"```\n",
    b"Traceback (most recent call last):\n", b"Fatal Python error: ", bytes(257) + b"ustar\0",
]  # fmt: skip


@examples(300)
@given(st.sampled_from(_NAMES), st.sampled_from(_STARTS), st.binary(max_size=600) | st.text().map(str.encode))
def test_random_bytes(name, start, rest):
    try:
        report = incidents.analyze([incidents.File(name, "binary", data=start + rest)])
    except crashlens.InputError as refusal:
        assert name in str(refusal) or "no files to read" in str(refusal)
    else:
        assert crashlens.Report.model_validate_json(report.model_dump_json()) == report


@cache
def _seeds(target):
    return TARGETS[target].seeds([file for files in incidents.shipped().values() for file in files])


@pytest.mark.parametrize("target", TARGETS)
@examples(30)
@given(seed=seeds)
def test_damaged_files(target, seed):
    """A short, fixed run of the fuzzer."""
    random = Random(seed)
    name, data = random.choice(_seeds(target))
    TARGETS[target].run(name, damage(data, [other for _, other in _seeds(target)], random))


@examples(60)
@given(st.sampled_from(sorted(incidents.shipped())), seeds)
def test_one_damaged_file_does_not_keep_the_others_from_being_read(name, seed):
    random = Random(seed)
    files = incidents.shipped()[name]
    victim = random.choice(files)
    data = damage(victim.content(), [file.content() for file in files], random)
    report = incidents.analyze([*files, victim._replace(name=f"copy/{victim.name}", data=data)])
    assert {file.name for file in files} <= {read.file for read in report.inputs}
