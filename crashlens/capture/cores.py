"""Opens CUDA and host core files with a debugger, and hands its output to the parsers."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator

from pygdbmi.gdbmiparser import parse_response

from crashlens.capture import remedies
from crashlens.capture.elf import HostCore, describe_host_core, is_cuda_core
from crashlens.capture.tools import DEBUGGER_OPTIONS, find_tool, run_tool
from crashlens.model.documents import Blob, Document, FileRead, Line, Skip, Window

LIMIT_SECONDS = 120.0
MAX_UNPACKED = 16 << 30
_SPARE_DISK = 256 << 20
_CHUNK = 1 << 20

# The debugger sees only these two names, in a folder of our own, so no file's name is ever in a command.
_CORE, _PROGRAM = "core-file", "program"
_CUDA_COMMANDS = ("info cuda kernels", "bt 64", "info cuda devices")
_HOST_COMMANDS = ("thread apply all -c bt 64",)

# cuda_coredump_1201, the driver's default core_TIME_HOST_PID.nvcudmp, and the common %h.%p.%t
_PID_IN_NAME = re.compile(r"(?<![^._-])(?<!rank.)(\d{2,7})(?:\.\d{10})?(?:\.[a-z][a-z0-9]{1,7}){0,2}$")
_CHATTER = re.compile(r"(?:warning: )?\d+\t|warning: Section |\[New |Reading symbols|\(No debugging symbols")
# Text, and the answer to the first command. pygdbmi can loop for ever on a list that a crash cut off.
_WANTED = re.compile(r'(?:[~&]|1\^error,msg=)"(?:[^"\\]|\\.)*+"(?:,code="[\w-]+")?|1\^(?:done|connected)')


class _Unreadable(Exception):
    """The message says why."""


def read_core(blob: Blob) -> Iterator[Document]:
    """A window of the debugger's console text, whose lines have the number 0, or a Skip that says why not."""
    try:
        with tempfile.TemporaryDirectory(prefix="crashlens-") as folder:
            read = _read_cuda_core if is_cuda_core(blob.data) else _read_host_core
            documents = read(blob, folder)
    except _Unreadable as error:
        documents = [Skip(blob.file, str(error))]
    except OSError as error:
        documents = [Skip(blob.file, f"the core file could not be opened: {error.strerror or error}")]
    yield from documents


def _read_cuda_core(blob: Blob, folder: str) -> list[Document]:
    debugger = find_tool("cuda-gdb")
    if debugger is None:
        raise _Unreadable(f"a CUDA core needs cuda-gdb, but no GPU: {remedies.install('cuda-gdb')}")
    _place(blob, folder)
    lines = _debug([debugger], "cudacore", _CUDA_COMMANDS, folder)
    lines = [line.replace("(,args=[])", "()") for line in lines]  # MI leaks into the kernels' table.
    # The pid that cuda-gdb gives for a core is a made-up one.
    named = _PID_IN_NAME.search(blob.file.rpartition("/")[2])
    return _documents(blob, lines, blob.process.pid or (int(named[1]) if named else None), "cuda-core")


def _read_host_core(blob: Blob, folder: str) -> list[Document]:
    debugger = find_tool("gdb") or find_tool("cuda-gdb")
    if debugger is None:
        raise _Unreadable(f"a core file needs gdb: {remedies.install('gdb')}")
    core = describe_host_core(_place(blob, folder))
    linked = _link_program(core, folder)
    lines = _debug([debugger, *([_PROGRAM] if linked else [])], "core", _HOST_COMMANDS, folder)
    documents = _documents(blob, lines, core.pid or blob.process.pid, "core")
    if core.cut:
        gap = "the core file is cut off (a full disk, or `ulimit -c`), so its stacks may be incomplete"
    elif not linked or any("may not match" in line or "build-id" in line for line in lines):
        gap = (
            f"its program ({core.program or 'not named'}) is missing here or is another build, so function "
            "names may be missing or wrong; analyze it on the machine or in the image where it ran"
        )
    else:
        return documents
    return [*documents, Skip(blob.file, gap)]


def _place(blob: Blob, folder: str) -> str:
    """Make the core a plain file in `folder`."""
    path = os.path.join(folder, _CORE)
    if blob.path is not None:
        os.symlink(os.path.abspath(blob.path), path)
        return path
    if blob.open is None:
        raise _Unreadable("a core file cannot be read from here; save it and give its path")
    room = min(MAX_UNPACKED, shutil.disk_usage(folder).free - _SPARE_DISK)
    try:
        with blob.open() as source, open(path, "wb") as copy:
            while (chunk := source.read(_CHUNK)) and copy.tell() <= room:
                if chunk == bytes(len(chunk)):  # Much of a core is zeros, which need no disk.
                    copy.seek(len(chunk), os.SEEK_CUR)
                else:
                    copy.write(chunk)
            size = copy.truncate()
    except Exception as error:  # Each decompressor has errors of its own.
        raise _Unreadable(f"the core file could not be unpacked: {error}") from error
    if size > room:
        raise _Unreadable(
            f"the core file unpacks to more than the {max(room, 0) >> 20} MiB that it may take in "
            f"{tempfile.gettempdir()}; unpack it and give its path"
        )
    return path


def _link_program(core: HostCore, folder: str) -> bool:
    """gdb needs the executable to find the libraries and their symbols. It only reads it."""
    path = core.program
    if path is None or not os.path.isabs(path) or not os.path.isfile(path):
        return False
    if not os.access(path, os.R_OK | os.X_OK):
        return False
    os.symlink(path, os.path.join(folder, _PROGRAM))
    return True


def _debug(call: list[str], target: str, commands: tuple[str, ...], folder: str) -> list[str]:
    """The debugger's console lines. MI tells them from its errors, and says which command failed."""
    debugger, *arguments = call
    # Through the console, since -target-select does not tell a failed device assert from no exception.
    script = [
        f'{token}-interpreter-exec console "{command}"'
        for token, command in enumerate([f"target {target} {_CORE}", *commands], 1)
    ]
    result = run_tool(
        [debugger, *DEBUGGER_OPTIONS, "-iex", "set may-call-functions off", "--interpreter=mi3", *arguments],
        LIMIT_SECONDS,
        feed="\n".join([*script, "-gdb-exit", ""]).encode(),
        cwd=folder,  # A debugger that crashes on a damaged core leaves its own core here.
    )
    name = os.path.basename(debugger)
    if result.status == "timed-out":
        raise _Unreadable(f"{name} did not finish reading the core file within {LIMIT_SECONDS:g} s")
    records = [parse_response(line) for line in result.output.split("\n") if _WANTED.fullmatch(line)]
    opened = next((each for each in records if each["type"] == "result" and each["token"] == 1), None)
    # If the debugger crashed, its log stream is about that crash, which must not pass for the core's.
    streams = ("console", "log") if result.status == "ok" else ("console",)
    text = "".join(each["payload"] or "" for each in records if each["type"] in streams)
    if opened is not None and opened["message"] == "error":
        cause = opened["payload"]["msg"].replace(f"{folder}/{_CORE}", "it")
    elif opened is not None or "The exception was triggered at" in text:
        # Where the faulting warp had already exited, cuda-gdb 13.2 names the function and then crashes.
        lines = [line.rstrip() for line in text.replace(f"{folder}/", "").split("\n")]
        return [line for line in lines if not _CHATTER.match(line)]
    elif "(gdb)" in result.output:
        cause = "it is cut off or damaged, or needs another version of the debugger"
    else:
        cause = result.errors.strip().rpartition("\n")[2] or "it did not start"
    raise _Unreadable(f"{name} could not open the core file: {' '.join(cause.split())[:200]}")


def _documents(blob: Blob, texts: list[str], pid: int | None, form: str) -> list[Document]:
    process = blob.process._replace(pid=pid)
    lines = [Line(0, text, text, process) for text in texts]
    return [Window(blob.file, lines, blob.file, process), FileRead(blob.file, None, form, process)]
