import gzip
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from crashlens.capture import cores
from crashlens.capture.elf import HostCore, describe_host_core
from crashlens.capture.tools import find_tool
from crashlens.model.documents import Blob, FileRead, Skip

DATA = Path(__file__).with_name("data")
CRASHER = """
#include <unistd.h>
void gather_experts(const char *key, int *row) { *row = key[0]; }
int main(int count, char **words) { if (count > 1) { write(1, "\\n", 1); pause(); } gather_experts("hunter2-key", 0); }
"""


@pytest.fixture
def cuda_gdb(need_program):
    return find_tool("cuda-gdb") or need_program("cuda-gdb")


@pytest.fixture(scope="module")
def crashed(need_program, tmp_path_factory):
    """A program, and the core of its segfault."""
    folder = tmp_path_factory.mktemp("crash")
    (folder / "moe.c").write_text(CRASHER)
    subprocess.run([need_program("gcc"), "-g", "-o", "moe", "moe.c"], cwd=folder, check=True)
    script = ["-ex", "run", "-ex", "gcore dump"]
    subprocess.run([need_program("gdb"), "-nx", "-batch", *script, "./moe"], cwd=folder, capture_output=True)
    return folder / "moe", folder / "dump"


def read(path):
    if path.suffix == ".gz":
        with gzip.open(path) as file:
            blob = Blob(path.name, "core", file.read(4096), open=partial(gzip.open, path))
    else:
        blob = Blob(path.name, "core", path.read_bytes()[:4096], path=str(path))
    return list(cores.read_core(blob))


def text(window):
    return "\n".join(line.text for line in window.lines)


def test_a_cuda_core_names_its_kernel_and_the_file_name_its_pid(cuda_gdb):
    window, done = read(DATA / "cuda_coredump_1201.gz")
    assert "CUDA Exception: Warp Illegal Address" in text(window)
    assert "mtpUpdateHiddenStatesKernel<__nv_bfloat16, 1>()" in text(window)
    assert {(line.number, line.process.pid) for line in window.lines} == {(0, 1201)}
    assert isinstance(done, FileRead) and done.lines is None


@pytest.mark.parametrize(
    ("name", "kernel"),
    [("cuda_coredump_1201.gz", "mtpUpdateHiddenStatesKernel"), ("cuda_coredump_668.gz", "scatterRowKernel")],
    ids=["warp still running", "warp exited, which crashes cuda-gdb 13.2"],
)
def test_analyze_takes_the_origin_from_a_cuda_core(cuda_gdb, report, name, kernel):
    diagnosis = report(DATA / name)["diagnosis"]
    assert diagnosis["category"] == "gpu-fault"
    assert kernel in diagnosis["origin"]["kernel"]
    assert diagnosis["origin"]["evidence"][0]["line"] is None


def test_a_cut_cuda_core_is_skipped_and_leaves_nothing_behind(cuda_gdb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut").write_bytes(gzip.decompress((DATA / "cuda_coredump_1201.gz").read_bytes())[:900_000])
    (skip,) = read(tmp_path / "cut")
    assert "could not open the core file" in skip.reason
    assert os.listdir() == ["cut"]


def test_a_cut_archive_is_skipped(cuda_gdb, tmp_path):
    (tmp_path / "cut.gz").write_bytes((DATA / "cuda_coredump_1201.gz").read_bytes()[:100_000])
    (skip,) = read(tmp_path / "cut.gz")
    assert "could not be unpacked" in skip.reason


def test_unpacking_is_bounded(cuda_gdb, monkeypatch):
    monkeypatch.setattr(cores, "MAX_UNPACKED", 1 << 20)
    (skip,) = read(DATA / "cuda_coredump_1201.gz")
    assert "more than the 1 MiB" in skip.reason


def test_a_host_core_shows_the_faulting_function_without_its_arguments_or_source(crashed):
    window, _ = read(crashed[1])
    assert "SIGSEGV" in text(window) and "gather_experts" in text(window)
    assert "hunter2" not in text(window) and "*row =" not in text(window)


def test_analyze_takes_the_origin_from_a_host_core(crashed, report):
    diagnosis = report(crashed[1])["diagnosis"]
    assert diagnosis["category"] == "native-crash"
    assert diagnosis["origin"]["frames"][0]["function"] == "gather_experts"


def test_gcore_of_a_live_process_gives_its_pid_and_no_crash(crashed, need_program, start, tmp_path, report):
    process = start([crashed[0], "wait"])
    process.stdout.readline()
    subprocess.run([need_program("gcore"), "-o", tmp_path / "live", str(process.pid)], capture_output=True)
    core = (tmp_path / f"live.{process.pid}").rename(tmp_path / "renamed")
    window, _ = read(core)
    assert window.process.pid == process.pid and "pause" in text(window)
    assert report(core)["outcome"] != "crash"


def test_no_name_or_script_becomes_a_command(crashed, tmp_path, monkeypatch):
    program, core = crashed
    for script in (tmp_path / ".gdbinit", program.with_name("moe-gdb.gdb")):
        script.write_text(f"set auto-load safe-path /\nshell touch {tmp_path}/ran\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    odd = tmp_path / '-ex "x\nshell touch ran\n$(touch ran)'
    odd.write_bytes(core.read_bytes())
    window, _ = read(odd)
    assert "gather_experts" in text(window)
    assert not (tmp_path / "ran").exists()


def test_a_core_from_another_machine_says_what_is_missing(crashed, tmp_path):
    program, core = crashed
    (tmp_path / "core").write_bytes(core.read_bytes().replace(bytes(program), bytes(program)[:-3] + b"xyz"))
    window, _, skip = read(tmp_path / "core")
    assert "SIGSEGV" in text(window)
    assert "xyz) is missing here" in skip.reason


def test_a_debugger_that_takes_too_long_is_ended(crashed, monkeypatch):
    monkeypatch.setattr(cores, "LIMIT_SECONDS", 0.1)
    monkeypatch.setattr(cores, "_HOST_COMMANDS", ("shell sleep 3",))
    (skip,) = read(crashed[1])
    assert "within 0.1 s" in skip.reason


def test_a_debugger_that_dies_in_mid_record_is_reported(crashed, tmp_path, monkeypatch):
    (tmp_path / "gdb").write_text(
        """#!/bin/sh\nprintf '(gdb)\\n~"cut\\n1^done,stack=[frame={level="0"}'; exit 1\n"""
    )
    (tmp_path / "gdb").chmod(0o755)
    monkeypatch.setattr(cores, "find_tool", lambda name: str(tmp_path / "gdb"))
    (skip,) = read(crashed[1])
    assert "cut off or damaged" in skip.reason


def test_a_file_that_only_looks_like_a_core_gets_the_debuggers_reason(crashed, tmp_path):
    (tmp_path / "core").write_bytes(crashed[1].read_bytes()[:100])
    (skip,) = read(tmp_path / "core")
    assert "is not a core dump" in skip.reason


def test_without_a_debugger_the_skip_says_which_to_install(crashed, monkeypatch):
    monkeypatch.setattr(cores, "find_tool", lambda name: None)
    (cuda,), (host,) = read(DATA / "cuda_coredump_1201.gz"), read(crashed[1])
    assert isinstance(cuda, Skip) and "conda-forge cuda-gdb" in cuda.reason
    assert isinstance(host, Skip) and "apt-get install gdb" in host.reason


def test_damaged_notes_tell_nothing(crashed, tmp_path):
    whole = crashed[1].read_bytes()
    assert describe_host_core(str(crashed[1])).program == str(crashed[0])
    for damaged in (whole[:40], whole[:100], whole[:32] + b"\xff" * 200, Path(sys.executable).read_bytes()):
        (tmp_path / "core").write_bytes(damaged)
        assert describe_host_core(str(tmp_path / "core")) == HostCore()


@pytest.mark.parametrize(
    ("name", "pid"),
    [
        ("cuda_coredump_1201.gz", "1201"),
        ("core_1764236276_node-3_3000837.nvcudmp", "3000837"),
        ("cuda_coredump_gpu-7.3000837.1764236276", "3000837"),
        ("core_rank3", None),
        ("core_rank_3.nvcudmp", None),
        ("core", None),
    ],
)
def test_the_pid_in_a_cuda_cores_name(name, pid):
    found = cores._PID_IN_NAME.search(name)
    assert (found and found[1]) == pid
