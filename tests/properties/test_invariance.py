"""The diagnosis survives every change of form, and each quotation stands where the report says."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.properties import changes, incidents
from tests.properties.seeded import any_incident, examples, report_on, seeds, with_logs


def faults(name, names, seed):
    changed = changes.apply(names, incidents.shipped()[name], Random(seed))
    return changes.faults(incidents.verdict(report_on(name)), changed)


@pytest.mark.parametrize("name", sorted(incidents.shipped()))
def test_each_quotation_stands_at_its_line(name):
    report = report_on(name)
    assert (report.diagnosis is None) == (name in ("healthy", "healthy-run", "idle"))
    assert incidents.miscited(report, incidents.shipped()[name]) == []


def test_a_quotation_from_another_line_is_noticed():
    report = report_on("failed-assertion").model_copy(deep=True)
    report.diagnosis.origin.evidence[0].line -= 1
    assert len(incidents.miscited(report, incidents.shipped()["failed-assertion"])) == 1


@pytest.mark.parametrize("change", changes.CHANGES)
@examples(8)
@given(name=with_logs, seed=seeds)
def test_one_change(change, name, seed):
    assert faults(name, [change], seed) == []


@examples(120)
@given(any_incident, st.tuples(*(st.sampled_from([*stage, None]) for stage in changes.STAGES)), seeds)
def test_a_change_at_each_stage(name, names, seed):
    assert faults(name, filter(None, names), seed) == []


@pytest.mark.parametrize(
    "name",
    ["missing-shard", "failed-assertion", "task-group", "torchrun-key-error", "out-of-memory", "lock-wait",
     "laggard", "lock", "moe-all-to-all-hang"],
)  # fmt: skip
@examples(4)
@given(data=st.data())
def test_renumbered_ranks(name, data):
    report = report_on(name)
    assert report.diagnosis.origin.rank is not None
    ranks = dict(zip(report.ranks.seen, data.draw(st.permutations(report.ranks.seen)), strict=True))
    files, expected = changes.renumber(incidents.shipped()[name], incidents.verdict(report), ranks)
    assert changes.faults(expected, files) == []
