import pickle

import pytest

GROUPS = {"0": [0, 1, 2, 3, 4, 5], "1": [0, 1, 2], "2": [3, 4, 5], "3": [2, 3]}


def dumps(*ranks):
    """Each rank is a list of `(group, number, name)`, with a state where it is not `scheduled`."""
    files = {}
    for rank, calls in enumerate(ranks):
        if calls is None:
            continue
        config = {
            name: {"desc": f"G{name}", "ranks": str(members)}
            for name, members in GROUPS.items()
            if rank in members
        }
        entries = [
            {
                "process_group": (group, f"G{group}"),
                "collective_seq_id": number,
                "p2p_seq_id": number,
                "profiling_name": f"nccl:{name}",
                "state": state[0] if state else "scheduled",
            }
            for group, number, name, *state in calls
        ]
        files[f"trace_{rank}"] = pickle.dumps({"version": "2.10", "pg_config": config, "entries": entries}, 2)
    return files


FIRST, SECOND, WORLD = ("1", 5, "all_reduce"), ("2", 8, "all_reduce"), ("0", 3, "all_reduce")
LATER = [("2", 9, "all_reduce"), ("2", 10, "all_reduce")]


@pytest.mark.parametrize(
    ("ranks", "suspects", "state"),
    [
        ([[WORLD]] * 4 + [[], [WORLD]], [4], "missing"),
        ([[WORLD]] * 3 + [[SECOND], [SECOND], []], [5], "missing"),
        ([[FIRST], [FIRST], [("3", 1, "recv 0<-1")], [SECOND], [], [SECOND]], [4], "missing"),
        ([[WORLD]] * 3 + [[SECOND, *LATER], LATER[1:], LATER[1:]], [3], "behind"),
        ([[WORLD], [("0", 3, "broadcast")]] + [[WORLD]] * 4, [1], "in another collective"),
        ([[(*WORLD, "started")]] * 5 + [[WORLD]], [5], "behind"),
        ([[WORLD]] * 2 + [None] + [[WORLD]] * 3, [2], "no dump"),
        ([[WORLD]] * 4 + [[("0", 2, "all_reduce", "completed")], [WORLD]], [4], "missing"),
    ],
    ids=["absent", "chain", "through a receive", "frozen", "mismatch", "not started", "no dump", "full ring"],
)
def test_where_the_waits_end(stall, ranks, suspects, state):
    found = stall(files=dumps(*ranks))
    assert (found.state, found.suspects, found.groups[0].state) == ("stuck", suspects, state)


@pytest.mark.parametrize(
    "ranks", [[[WORLD]] * 6, [[WORLD], [WORLD]], [[FIRST], [FIRST], [WORLD]] + [[WORLD]] * 3]
)
def test_agreement_few_dumps_and_a_cycle_name_no_rank(stall, ranks):
    assert stall(files=dumps(*ranks)).suspects == []


def test_nothing_unfinished_is_no_hang(stall):
    assert stall(files=dumps(*[[(*WORLD, "completed")]] * 6)).state == "idle"


@pytest.mark.parametrize(("case", "planted"), [("fr-01", [12, 14]), ("fr-02", [9, 14])])
def test_real_traces_with_and_without_the_culprits_dumps(stall, shared_cases, case, planted):
    files = {path.name: path.read_bytes() for path in (shared_cases / "incidents" / case).iterdir()}
    assert stall(files=files).suspects == planted
    assert stall(files={f"_dump_{rank}": None for rank in planted}).suspects == planted
