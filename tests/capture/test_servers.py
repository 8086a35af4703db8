"""Finding servers. One is attached to only in a pid namespace, where no stranger can be found."""

import shutil
import sys

import pytest

from crashlens.capture.servers import find_servers, is_launcher

LAUNCHER = """
import subprocess, sys, time
subprocess.Popen(["sglang::scheduler_TP0", "600"], executable="sleep")
print(flush=True)
time.sleep(600)
"""


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("python3 -u -m sglang.launch_server --tp 2", True),
        ("/opt/venv/bin/python -X faulthandler -mvllm.entrypoints.openai.api_server", True),
        ("/usr/bin/python3.12 /usr/local/bin/vllm serve model", True),
        ("python /usr/local/bin/trtllm-serve model", True),
        ("python ktransformers/server/main.py", True),
        ("python /usr/local/bin/vllm bench serve", False),
        ("python -m sglang.bench_serving", False),
        ("python /usr/local/bin/crashlens run -- vllm serve model", False),
        ("bash -c python -m sglang.launch_server", False),
        ("vim ktransformers/server/main.py", False),
        ("python", False),
        ("", False),
    ],
)
def test_what_counts_as_a_launcher(command, expected):
    assert is_launcher(command.split()) == expected


def test_servers_are_listed_once_each_with_secrets_masked(start, tmp_path, cli):
    (tmp_path / "sglang").mkdir()
    (tmp_path / "sglang/launch_server.py").write_text(LAUNCHER)
    command = [sys.executable, "-m", "sglang.launch_server", "--api-key", "hunter2-hunter2", "\x1b[2J"]
    servers = [start(command), start(command)]
    for server in servers:
        server.stdout.readline()
    found = [server.pids for server in find_servers() if "hunter2-hunter2" in server.command]
    assert sorted(found) == sorted([server.pid] for server in servers)

    listing = cli("collect", "--list").stdout
    assert all(f"{server.pid}  since" in listing for server in servers)
    assert "hunter2" not in listing and "\x1b" not in listing and "scheduler_TP0" not in listing

    # With two running, it cannot choose one.
    asked = cli("collect", cwd=tmp_path)
    assert asked.returncode == 2 and "give the pid" in asked.stderr and str(servers[0].pid) in asked.stderr
    assert not list(tmp_path.glob("crashlens-*"))


def test_workers_without_a_launcher_are_one_server(start):
    workers = [start([f"VLLM::Worker_TP{rank}", "600"], executable="sleep").pid for rank in range(2)]
    assert sorted(workers) in [sorted(server.pids) for server in find_servers()]


def test_the_only_server_is_captured_without_a_pid(start, namespace, job, tmp_path, manifest):
    (tmp_path / "sglang").mkdir()
    shutil.copy(job()[1], tmp_path / "sglang/launch_server.py")
    script = (
        '"$0" -m sglang.launch_server hang --progress >/dev/null & '
        'while [ ! -e hung ]; do sleep 0.05; done; "$0" -m crashlens collect --interval 0'
    )
    process = start([*namespace("--pid", "--fork", "--mount-proc"), "sh", "-c", script, sys.executable])
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0 and b"rank 2" in output, errors
    assert "sglang.launch_server" in manifest(tmp_path)["processes"][0]["command"]
