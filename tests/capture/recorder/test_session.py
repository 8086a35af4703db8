"""`crashlens run`, on real jobs that crash and hang."""

import signal
import socket
import sys

import pytest

OOM = "raise RuntimeError('CUDA out of memory. Tried to allocate 2.00 GiB')"


def test_a_segfault_is_diagnosed_on_standard_error_and_in_the_termination_log(
    recorder, job, tmp_path, report
):
    process = recorder("--termination-log", "verdict", "--", *job("segfault", "--api-key", "hunter2-hunter2"))
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 1
    (folder,) = tmp_path.glob("crashlens-*")
    diagnosis = report(folder)["diagnosis"]
    assert (diagnosis["category"], diagnosis["origin"]["rank"]) == ("native-crash", 2)
    assert (tmp_path / "verdict").read_text() == diagnosis["summary"] + "\n"
    assert b"Origin" in errors and b"Origin" not in output
    assert "hunter2" not in (folder / "server.log").read_text() + (folder / "manifest.json").read_text()


def test_a_silent_death_by_a_signal_is_the_finding(recorder, tmp_path, report):
    assert recorder("sh", "-c", "ulimit -c 0; kill -SEGV $$").wait(120) == -signal.SIGSEGV
    assert report(tmp_path)["diagnosis"]["category"] == "native-crash"


@pytest.mark.parametrize("watch", ["stall", "health"])
def test_a_hang_is_captured_once_and_the_job_goes_on(recorder, job, tmp_path, until, report, manifest, watch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if watch == "stall":
        arguments = ["--stall", 3, "--", *job("hang", "--progress")]
    else:
        arguments = ["--health", f"http://127.0.0.1:{port}/health", "--", *job("hang", "--health", port)]
    process = recorder("--termination-log", "verdict", *arguments)
    until(lambda: (tmp_path / "verdict").exists() and (tmp_path / "verdict").read_text())
    (folder,) = tmp_path.glob("crashlens-*")
    found = report(folder)
    assert (found["outcome"], found["diagnosis"]["origin"]["rank"]) == ("hang", 2)
    assert "rank 2" in (tmp_path / "verdict").read_text()

    process.send_signal(signal.SIGUSR1)
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, output.count(b"finished")) == (0, 3)
    assert errors.count(b"capturing the server") == 1 and b"load_adapter" in errors
    assert manifest(tmp_path)["run"]["stall"]
    assert "then finished" in (tmp_path / "verdict").read_text()


def test_a_full_disk_harms_neither_the_command_nor_the_diagnosis(start, namespace, tmp_path):
    (tmp_path / "disk").mkdir()
    small_disk = [
        *namespace("--mount"),
        "sh",
        "-c",
        'mount -t tmpfs -o size=64k none disk && exec "$@"',
        "sh",
    ]
    server = [sys.executable, "-c", f"print('Decode batch\\n' * 20_000, end=''); {OOM}"]
    process = start([*small_disk, sys.executable, "-m", "crashlens", "run", "--into", "disk", "--", *server])
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, output) == (1, b"Decode batch\n" * 20_000)
    assert b"the log cannot be written" in errors
    assert b"out of memory" in errors.partition(b"Origin")[2]


def test_a_hangup_under_nohup_does_not_pass_for_a_stop(start, tmp_path):
    server = ["sh", "-c", "kill -HUP $PPID; sleep 0.2; exit 3"]
    assert start(["nohup", sys.executable, "-m", "crashlens", "run", "--", *server]).wait(120) == 3
    assert "received" not in next(tmp_path.glob("*/server.log")).read_text()


def test_an_unwritable_folder_does_not_stop_the_command(recorder, tmp_path):
    (tmp_path / "file").touch()
    process = recorder("--into", "file/x", "--", "echo", "served", env={"TMPDIR": str(tmp_path)})
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (0, b"served\n") and b"cannot record in file/x" in errors
    assert "served" in next(tmp_path.glob("crashlens-*/server.log")).read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["no-such-server"], 127, b"cannot start no-such-server"),
        (["/dev/null"], 126, b"Permission denied"),
        (["--health", "localhost:1", "true"], 2, b"--health needs a URL"),
    ],
)
def test_a_command_that_cannot_start(recorder, tmp_path, arguments, status, cause):
    process = recorder(*arguments)
    assert cause in process.communicate(timeout=60)[1] and process.returncode == status
    assert not list(tmp_path.iterdir())
