import subprocess
import sys

import pytest

from crashlens.model.events import Kind

SCRIPT = """
import threading, time
def hold(secret):
    print(flush=True)
    time.sleep(120)
threading.Thread(target=threading.Event().wait, name="helper", daemon=True).start()
hold("first line\\nRuntimeError: from a prompt\\nlast line")
"""


@pytest.fixture(scope="module")
def sleeper():
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process.pid
        process.kill()


def dump(need_program, pid, *options):
    command = [need_program("py-spy"), "dump", "--pid", str(pid), *options]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


@pytest.mark.parametrize("options", [(), ("--native",), ("--locals",), ("--subprocesses",), ("--json",)])
def test_every_form_of_a_real_dump(need_program, sleeper, read, read_blob, options):
    text = dump(need_program, sleeper, *options)
    (event,), left = (read_blob(text), []) if "--json" in options else read(text)
    assert (event.kind, event.process.pid) == (Kind.STACK, sleeper)
    assert [frame.function for frame in event.frames if not frame.native] == ["hold", "<module>"]
    assert [(thread.name, thread.main) for thread in event.threads] == [
        ("MainThread", True),
        ("helper", False),
    ]
    assert left == []


def test_locals_are_never_evidence(need_program, sleeper, read):
    text = dump(need_program, sleeper, "--locals")
    assert "from a prompt" in text
    for form in (text, text.replace("\\n", "\n")):
        (event,), left = read(form)
        assert not any("from a prompt" in line.text for line in event.lines)
        assert (len(event.frames), left) == (2, [])


def test_a_failed_dump_is_no_error(need_program, read):
    with subprocess.Popen(["sleep", "60"]) as other:
        text = dump(need_program, other.pid)
        other.kill()
    (event,), left = read(text)
    assert (event.kind, event.type, left) == (Kind.IDENTITY, "failed-dump", [])


def test_frames_cite_their_lines(data, read, read_blob):
    (native,), _ = read(data / "lock" / "pyspy_27101_native.txt")
    assert native.process.label == "TP2"
    assert native.frames[2][:2] == ("PyThread_acquire_lock_timed", "libpython3.11.so.1.0")
    assert (native.frames[4].line, native.frames[4].source.number) == (23, 9)
    path = data / "pipe" / "rank0.json"
    (event,) = read_blob(path)
    assert "_read_reply" in path.read_text().split("\n")[event.frames[0].source.number - 1]


def test_the_watchdogs_prefix_names_the_rank(read):
    (event,), left = read("""
        [2026-03-02 10:00:00 TP3] Pyspy dump for PID 7 (py-spy dump --native --pid 7):
        Process 7: python3 -c from multiprocessing.spawn import spawn_main
        Python v3.12.3 (/usr/bin/python3.12)

        Thread 0x7F3A (active+gil): "MainThread"
            step (engine.py:4)

        [2026-03-02 10:00:00 TP3] Watchdog timeout (self.watchdog_timeout=300)
    """)
    assert (event.process.rank, event.process.pid, event.stamp) == (3, 7, "2026-03-02 10:00:00")
    assert event.threads[0].gil
    assert left == ["Watchdog timeout (self.watchdog_timeout=300)"]


def test_a_files_rank_is_not_given_to_several_processes(read):
    one = (
        'Process {}: python a.py\nPython v3.12.3 (python)\n\nThread 1 (idle): "MainThread"\n    f (a.py:1)\n'
    )
    events, _ = read(one.format(7) + one.format(8), "pyspy_rank2.txt")
    assert [(event.process.pid, event.process.rank) for event in events] == [(7, None), (8, None)]


def test_pasted_threads_under_headings(read):
    events, _ = read("""
        === rank 0 ===
        Thread 7 (idle): "MainThread"
        all_reduce (distributed_c10d.py:1)
        rank 1:
        Thread 8 (idle): "MainThread"
        load (cache.py:2)
    """)
    assert [(event.process.rank, event.frames[0].function) for event in events] == [
        (0, "all_reduce"),
        (1, "load"),
    ]


def test_dumps_that_a_launcher_interleaves(read):
    lines = [
        "Process {n}7: sglang::scheduler_TP{n}",
        "Python v3.12.3 (python)",
        'Thread {n}7 (idle): "MainThread"',
    ]
    lines += ["    f{n} (a.py:1)"] * 10
    events, _ = read("\n".join(f"{n}: {line.format(n=n)}" for line in lines for n in (1, 2)))
    assert [(e.process.label, {f.function for f in e.frames}) for e in events] == [
        ("TP1", {"f1"}),
        ("TP2", {"f2"}),
    ]
