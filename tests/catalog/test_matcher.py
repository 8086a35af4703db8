import pytest
import yaml

import crashlens
from tests.diagnose.scenario import died, say, start

ANCHOR = {"event": {"message": "widget jammed"}}
JAM = died(20, 1, "RuntimeError: widget jammed")


@pytest.fixture
def winner(tmp_path):
    def run(log, **signatures):
        common = {
            "title": "Jam",
            "category": "code-defect",
            "requires": [ANCHOR],
            "examples": {"matches": ["x"]},
        }
        family = [common | {"id": id} | fields for id, fields in signatures.items()]
        (tmp_path / "ours.yaml").write_text(yaml.safe_dump({"schema_version": 1, "signatures": family}))
        (tmp_path / "server.log").write_text(log)
        return crashlens.analyze(
            tmp_path / "server.log", signatures=tmp_path / "ours.yaml"
        ).diagnosis.signature

    return run


def test_refines_wins_then_most_conditions_then_the_lower_id(winner):
    supported = {"supports": [{"fact": {"name": "tp_size"}}]}
    assert winner(start() + JAM, b={}, a={}) == "a"
    assert winner(start() + JAM, a={}, b=supported) == "b"
    assert winner(start() + JAM, a=supported, b={"refines": "a"}) == "b"


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ({"is": 2}, True),
        ({"is": 4}, False),
        ({"above": 1}, True),
        ({"below": 2}, False),
        ({"matches": "^2$"}, True),
    ],
)
def test_fact_conditions(winner, test, holds):
    condition = {"fact": {"name": "tensor_parallel_size"} | test}
    assert winner(start(tp=2) + JAM, a={"requires": [ANCHOR, condition]}) == ("a" if holds else None)


def test_a_fact_that_is_not_shown_satisfies_neither_requires_nor_unless(winner):
    condition = {"fact": {"name": "enable_widgets", "is": False}}
    assert winner(JAM, a={"requires": [ANCHOR, condition]}) is None
    assert winner(JAM, a={"unless": [condition]}) == "a"


@pytest.mark.parametrize(
    ("rank", "any_process", "expected"), [(1, False, "a"), (0, False, None), (0, True, "a")]
)
def test_event_conditions_bind_to_one_process(winner, rank, any_process, expected):
    condition = {"event": {"message": "widgets enabled", "any_process": any_process}}
    assert (
        winner(start() + say(5, "widgets enabled", rank) + JAM, a={"requires": [ANCHOR, condition]})
        == expected
    )


def test_earlier_asks_for_an_order(winner):
    signature = {"requires": [ANCHOR, {"event": {"message": "widgets enabled", "earlier": True}}]}
    assert winner(say(5, "widgets enabled", 1) + JAM, a=signature) == "a"
    assert winner(JAM + say(25, "widgets enabled", 1), a=signature) is None
