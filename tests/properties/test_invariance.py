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


@pytest.mark.parametrize("change", [name for stage in changes.STAGES for name in stage])
@examples(8)
@given(name=with_logs, seed=seeds)
def test_one_change(change, name, seed):
    assert faults(name, [change], seed) == []


@examples(3)
@given(name=with_logs, seed=seeds)
def test_a_log_that_is_large_enough_to_be_skimmed(name, seed):
    assert faults(name, ["buried"], seed) == []


@examples(20)
@given(any_incident, seeds)
def test_the_order_of_the_files(name, seed):
    """Where one death stands in several files, the order may decide which of them is quoted, but no more."""
    changed = faults(name, ["reordered"], seed)
    assert [fault for fault in changed if not fault.startswith(("text:", "kernel:", "fingerprint:"))] == []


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
