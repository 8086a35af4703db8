import pytest

HEAD = "[rank{0}]:[E302 10:10:00.1 ProcessGroupNCCL.cpp:616] "
ENDED = "E0302 10:10:05.000000 99 torch/distributed/elastic/multiprocessing/api.py:874] failed (exitcode: -6) local_rank: 0 (pid: 100) of binary: python\n"


def timeout(rank, number=3, operation="ALLREDUCE", size=8):
    work = f"WorkNCCL(SeqNum={number}, OpType={operation}, NumelIn={size}, NumelOut=8, Timeout(ms)=600000)"
    return (
        HEAD.format(rank)
        + f"[Rank {rank}] Watchdog caught collective operation timeout: {work} ran for 600091 milliseconds\n"
    )


WAITERS = timeout(0) + timeout(1) + timeout(2)


@pytest.mark.parametrize(
    ("last", "state"),
    [
        (timeout(3, number=2), "behind"),
        (timeout(3, operation="BROADCAST"), "in another collective"),
        (timeout(3, size=4), "in another collective"),
        (
            HEAD.format(3)
            + "[PG ID 0 PG GUID 0(default_pg) Rank 3] Received a dump signal due to a collective timeout from rank 0. Last enqueued NCCL work: 2, last completed NCCL work: 2.\n",
            "behind",
        ),
        (ENDED, "silent"),
    ],
)
def test_the_rank_that_does_not_report_the_same(stall, last, state):
    found = stall(files={"job.log": WAITERS + last}, expected=4)
    assert (found.state, found.suspects, found.groups[0].state) == ("unclear", [3], state)
    assert "Watchdog caught" in found.evidence[0].text


@pytest.mark.parametrize(
    "files",
    [
        {"job.log": WAITERS + timeout(3) + ENDED},
        {f"rank{rank}.log": timeout(rank) for rank in range(3)},
        {"issue.md": f"It hangs:\n\n```\n{WAITERS}{ENDED}```\n"},
    ],
    ids=["all report", "its log is not given", "a paste"],
)
def test_silence_counts_only_where_output_was_captured(stall, files):
    assert stall(files=files, expected=4).suspects == []


def test_a_waiter_that_loses_its_connection_is_not_silent(stall):
    def failure(rank, error):
        frame = '  File "/t/torch/distributed/distributed_c10d.py", line 3, in all_reduce'
        return "".join(
            f"[rank{rank}]: {line}\n" for line in ("Traceback (most recent call last):", frame, error)
        )

    log = "2026-03-02 10:00:00,000 INFO [rank 2] serve.runner: Init ends. rank=2 world_size=3 pid=102\n"
    log += failure(0, "RuntimeError: Timed out waiting 12000ms for recv operation to complete")
    log += failure(1, "RuntimeError: Connection closed by peer [127.0.0.1]:4")
    assert stall(files={"job.log": log}).suspects == [2]


def test_a_launchers_word_is_not_the_ranks_output(stall):
    files = {f"rank{rank}.log": timeout(rank) for rank in range(3)}
    assert stall(files=files | {"launcher.log": "started rank=3 pid=103\n"}, expected=4).suspects == []
