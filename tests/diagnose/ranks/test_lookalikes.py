"""Stacks whose first reading is wrong: healthy servers that look stuck, and culprits that look like waiters."""

from pathlib import Path

import pytest

LOOP = ["event_loop (scheduler.py:48)", "main (serve.py:9)"]
WORK = ["run_batch (runner.py:116)", *LOOP]
REDUCE = ["all_reduce (torch/distributed/distributed_c10d.py:3252)", "forward (layers.py:11)", *WORK]
COMPUTE = ["forward (layers.py:9)", *WORK]
HOG = (
    'Thread 7 (active+gil): "stop-checker"\n    match_stop (stops.py:38)\n    Thread.run (threading.py:982)\n'
)
GLOO = ["__futex_abstimed_wait_common", "pthread_cond_wait", "c10d::Work::wait", "main"]


def job(*stacks, sample=1, extra=None):
    return {
        f"spy-{rank}-{sample}.txt": f"Process {100 + rank}: sglang::scheduler_TP{rank}\n"
        f'Python v3.12.3 (python)\n\nThread {100 + rank} (idle): "MainThread"\n'
        + "".join(f"    {frame}\n" for frame in frames)
        + (extra or {}).get(rank, "")
        for rank, frames in enumerate(stacks)
    }


def backtraces(*stacks):
    return {
        f"gdb_rank{rank}.txt": "".join(f"#{at}  0x00007f00 in {name} ()\n" for at, name in enumerate(names))
        for rank, names in enumerate(stacks)
    }


@pytest.mark.parametrize("own", [REDUCE, ["Event.wait (threading.py:629)", *COMPUTE]])
def test_the_thread_that_keeps_the_gil_is_the_origin(stall, own):
    found = stall(files=job(REDUCE, own, REDUCE, extra={1: HOG}))
    assert found.suspects == [1]
    assert "match_stop" in found.evidence[0].text and "keeps the GIL" in found.summary


def test_a_waiters_busy_thread_does_not_hide_the_stuck_rank(stall):
    assert stall(files=job(REDUCE, REDUCE, COMPUTE, extra={1: HOG})).suspects == [2]


def test_a_thread_that_had_the_gil_only_once_is_not_blamed(stall):
    files = job(REDUCE, REDUCE, extra={1: HOG}) | job(REDUCE, REDUCE, sample=2)
    assert stall(files=files).suspects == []


def test_a_rank_that_left_the_collective_between_samples_is_not_stuck(stall):
    files = job(REDUCE, REDUCE, REDUCE) | job(REDUCE, REDUCE, COMPUTE, sample=2)
    assert stall(files=files).state == "slow"


def test_a_job_whose_ranks_all_exited_with_0_did_not_hang(stall):
    files = job(REDUCE, COMPUTE)
    assert stall(files=files | {"start.out": "rank 0 exited with status 0\n"}).state == "stuck"
    ended = "rank 0 exited with status 0\nrank 1 exited with status 0\n"
    assert stall(files=files | {"start.out": ended}).state == "slow"


def test_workers_that_read_their_pipe_are_idle(stall):
    reading = ["Connection._recv (multiprocessing/connection.py:395)", "worker_busy_loop (executor.py:14)"]
    assert stall(files=job(reading, reading)).state == "idle"


def test_ranks_that_sleep_in_their_loop_prove_no_hang(stall):
    assert stall(files=job(LOOP, LOOP)).state == "unclear"


def test_a_native_dump_shows_that_a_bare_line_waits_for_peers(stall):
    fetch = ["fetch_kv (cache.py:44)", *WORK]
    native = job(["c10d::Work::wait (libtorch_cpu.so)", *COMPUTE], ["recv (libc.so.6)", *fetch], sample=2)
    assert stall(files=job(COMPUTE, fetch) | native).suspects == [1]


def test_backtraces_alone_name_a_rank_that_spins(stall):
    found = stall(files=backtraces(GLOO, ["wait_workers", "ffi_call", "main"], GLOO))
    assert (found.state, found.suspects) == ("stuck", [1])
    assert [group.frame for group in found.groups] == ["wait_workers", "Work::wait"]


def test_backtraces_alone_cannot_tell_a_poll_from_a_hang(stall):
    assert stall(files=backtraces(["__GI___select", "select_select_impl", "main"], GLOO)).state == "unclear"


def test_the_other_half_of_a_deadlock_is_shown(stall):
    flusher = 'Thread 7 (idle): "flusher"\n    flush_loop (pool.py:49)\n    Thread.run (threading.py:982)\n'
    found = stall(files=job(REDUCE, ["allocate (pool.py:53)", *WORK], extra={1: flusher}))
    assert any("flush_loop" in note.text for note in found.notes)


def test_a_communication_kernel_that_its_peers_got_through_is_at_fault(stall):
    folder = Path(__file__).parents[2] / "data" / "dumps" / "laggard"
    files = {
        path.name: path.read_text().replace("finalizeKernelVecLoad", "moeA2ADispatchKernel")
        for path in folder.glob("cudagdb_rank2.*")
    }
    found = stall("laggard", files=files)
    assert found.suspects == [2] and "moeA2ADispatchKernel" in found.kernel


@pytest.mark.parametrize("inner", ["match (re/__init__.py:166)", "<genexpr> (stops.py:38)"])
def test_the_programs_own_function_is_quoted(stall, inner):
    found = stall(files=job(REDUCE, [inner, "match_stop (stops.py:38)", *WORK]))
    assert found.evidence[0].text == "match_stop (stops.py:38)"
