import pytest

from crashlens.capture.processes import Member, assign_ranks


def ranks(*rows):
    """Each row is (parent, variables or title[, python]); pids count from 1."""
    members = [
        Member(
            pid,
            parent,
            0.0,
            "sleeping",
            not shell,
            [],
            *((mark, {}) if isinstance(mark, str) else (None, mark)),
        )
        for pid, (parent, mark, *shell) in enumerate(rows, 1)
    ]
    assign_ranks(members)
    return [member.rank for member in members]


def test_a_launcher_that_carries_the_nodes_rank_is_no_rank():
    node, first, second = {"RANK": "0"}, {"RANK": "0", "LOCAL_RANK": "0"}, {"RANK": "1", "LOCAL_RANK": "1"}
    assert ranks((0, node), (1, first), (1, second)) == [None, 0, 1]


def test_a_ranks_helpers_are_no_ranks():
    assert ranks((0, {}), (1, {"RANK": "3"}), (2, {"RANK": "3"})) == [None, 3, None]
    assert ranks((0, {}), (1, "VLLM::Worker_TP1"), (2, "VLLM::Worker_TP1")) == [None, 1, None]


def test_a_rank_behind_a_shell_script():
    place = {"OMPI_COMM_WORLD_RANK": "5"}
    assert ranks((0, {}, "shell"), (1, place, "shell"), (2, place)) == [None, None, 5]


@pytest.mark.parametrize(
    ("title", "rank"),
    [
        ("sglang::scheduler_TP2", 2),
        ("sglang::scheduler_TP2_EP2", 2),
        ("VLLM::Worker_PP1_TP0", None),
        ("sglang::scheduler_DP1_TP0", None),
        ("sglang::detokenizer", None),
    ],
)
def test_a_title_gives_a_rank_only_where_it_is_global(title, rank):
    assert ranks((0, {}), (1, title)) == [None, rank]
