"""`crashlens run`, on real jobs that crash and hang."""

import signal
import socket
import sys

import pytest

OOM = "raise RuntimeError('CUDA out of memory. Tried to allocate 2.00 GiB')"
# The real command, with its pauses shortened.
HASTY = """
from functools import partial
from crashlens.capture.recorder import session, watch
from crashlens.cli.app import main
watch.PERIOD_SECONDS = watch._RETRY_SECONDS = 0.2
session.Options = partial(session.Options, interval=0.2)
main()
"""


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
def test_a_hang_is_captured_once_and_the_job_goes_on(start, job, tmp_path, until, report, manifest, watch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if watch == "stall":
        arguments = ["--stall", 3, "--", *job("hang", "--progress")]
    else:
        arguments = ["--health", f"http://127.0.0.1:{port}/health", "--", *job("hang", "--health", port)]
    process = start([sys.executable, "-c", HASTY, "run", "--termination-log", "verdict", *arguments])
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
    server = ["sh", "-c", "kill -HUP $PPID; sleep 0.2"]
    assert start(["nohup", sys.executable, "-m", "crashlens", "run", "--into", ".", *server]).wait(120) == 0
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
        (["TP=2", "serve"], 127, b"env NAME=VALUE"),
        (["vllm serve"], 127, b"without quotes"),
        (["/dev/null"], 126, b"Permission denied"),
        (["--health", "localhost:1", "true"], 2, b"--health needs a URL"),
    ],
)
def test_a_command_that_cannot_start(recorder, tmp_path, arguments, status, cause):
    process = recorder(*arguments)
    assert cause in process.communicate(timeout=60)[1] and process.returncode == status
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("script", "status", "said"),
    [("echo served $1", 0, b"served it\n"), ("#!/gone/python\n", 127, b"interpreter /gone/python does not")],
)
def test_a_script_is_treated_as_a_shell_would(recorder, tmp_path, script, status, said):
    (tmp_path / "serve").write_text(script)
    (tmp_path / "serve").chmod(0o755)
    process = recorder("./serve", "it")
    assert said in b"".join(process.communicate(timeout=60)) and process.returncode == status


def test_a_fault_during_a_stop_is_still_reported(recorder, tmp_path):
    script = "ulimit -c 0; trap 'kill -SEGV $$' TERM; echo up; while :; do sleep 0.05; done"
    process = recorder("sh", "-c", script)
    process.stdout.readline()
    process.terminate()
    assert b"SIGSEGV" in process.communicate(timeout=120)[1]
    assert process.returncode == -signal.SIGSEGV and list(tmp_path.glob("*/server.log"))
