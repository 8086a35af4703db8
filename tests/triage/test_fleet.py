"""A real Ray cluster, in namespaces of its own: it has only loopback, and its processes end with it."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.triage import archive

SCRIPT = """
ip link set lo up
ray start --head --node-ip-address 127.0.0.1 --port 6399 --num-cpus 2 --num-gpus 0 --include-dashboard false \
    --disable-usage-stats --object-store-memory 100000000 --temp-dir "$1" > ray.log 2>&1 || { cat ray.log; exit 1; }
crashlens triage cases issues.json --format jsonl --ray 127.0.0.1:6399 > on-ray.jsonl
test -d killed
crashlens triage cases issues.json --format jsonl > here.jsonl
"""


def test_ray_gives_the_same_bytes_although_workers_are_killed(tmp_path, need_program):
    need_program("ray")
    isolate = [need_program("unshare"), "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
    if subprocess.run(
        [*isolate, need_program("ip"), "link", "set", "lo", "up"], capture_output=True
    ).returncode:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("this machine allows no network namespace, and Ray must not reach other hosts")
    _, sabotage = archive.troubled_cases(tmp_path, ["kills-once.log", "kills-always.log"])
    archive.write_export(tmp_path)
    settings = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),  # for this cluster alone
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Ray then takes loopback for the node's address.
    }
    with tempfile.TemporaryDirectory(prefix="ray") as short:  # A socket's path holds about 100 bytes.
        done = subprocess.run(
            [*isolate, "bash", "-e", "-c", SCRIPT, "-", short],
            cwd=tmp_path, env=os.environ | sabotage | settings, capture_output=True, text=True, timeout=400,
        )  # fmt: skip
    assert done.returncode == 0, done.stdout + done.stderr
    on_ray = (tmp_path / "on-ray.jsonl").read_text()
    assert on_ray == (tmp_path / "here.jsonl").read_text()
    assert [row["id"] for row in archive.rows(on_ray) if "error" in row] == ["kills-always"]
    assert len(archive.rows(on_ray)) == 42 + len(archive.ISSUES)


def test_without_the_extra_the_error_says_what_to_install(cli, tmp_path):
    (tmp_path / "ray.py").write_text("raise ImportError")
    done = cli(
        "triage", archive.write_export(tmp_path), "--ray", "127.0.0.1:1", env={"PYTHONPATH": str(tmp_path)}
    )
    assert done.returncode == 2
    assert "`ray` extra" in done.stderr
