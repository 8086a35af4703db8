import os
import resource
import subprocess
import sys

import pytest

from crashlens.cli.output import check_output, open_output
from crashlens.model.errors import InputError

WRITE = "import sys; from crashlens.cli.output import open_output\nwith open_output(sys.argv[1]) as f: f.write('x' * int(sys.argv[2]))"


def test_an_interrupt_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "r.md").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "r.md") as file:
        file.write("half" * 10_000)
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"r.md": "old"}


@pytest.mark.parametrize("size", [2000, 200_000])
def test_a_write_that_runs_out_of_room_leaves_no_file(tmp_path, size):
    result = subprocess.run(
        [sys.executable, "-B", "-c", WRITE, tmp_path / "r.md", str(size)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert result.stderr.splitlines()[-1].endswith("r.md: cannot write: File too large")
    assert list(tmp_path.iterdir()) == []


def test_a_link_and_permissions_are_kept(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with open_output(tmp_path / "link") as file:
        file.write("é")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (
        "é".encode(),
        0o600,
    )


def test_dev_stdout_adds_to_what_the_shell_opened(tmp_path):
    (tmp_path / "all").write_text("before ")
    with open(tmp_path / "all", "a") as appended:
        subprocess.run([sys.executable, "-c", WRITE, "/dev/stdout", "3"], stdout=appended, check=True)
    assert (tmp_path / "all").read_text() == "before xxx"


def test_a_named_pipe_is_written_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with open_output(tmp_path / "pipe") as file:
        file.write("through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


def test_an_input_is_never_the_output(tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    for path in (logs / "a.log", tmp_path / "outside.log"):
        path.write_text("Error: x\n")
    (logs / "b.log").symlink_to(tmp_path / "outside.log")
    os.link(logs / "a.log", tmp_path / "same.log")
    for output, source in (
        (logs / "a.log", logs),
        (tmp_path / "outside.log", logs),
        (tmp_path / "same.log", logs / "a.log"),
    ):
        with pytest.raises(InputError, match="one of the inputs"):
            check_output(output, [str(source)])


@pytest.mark.parametrize(("name", "cause"), [(".", "it is a folder"), ("gone/r.md", "does not exist")])
def test_a_place_that_cannot_be_written_is_refused_early(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        check_output(tmp_path / name)
