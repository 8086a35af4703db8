"""The variables that turn a server's own recorders on."""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

# Without memory a core takes megabytes and milliseconds, and still names the kernel. With skip_abort the
# process then gets a CUDA error, as it would have, in place of SIGABRT.
_SMALL_CORE = (
    "skip_nonrelocated_elf_images,skip_global_memory,skip_shared_memory,skip_local_memory,"
    "skip_constbank_memory,skip_abort"
)


def own_environment() -> dict[str, str]:
    """Ours as it was given to us: Python adds LC_CTYPE where the locale is C."""
    environment = dict(os.environ)
    with suppress(OSError):
        if b"\0LC_CTYPE=" not in b"\0" + Path("/proc/self/environ").read_bytes():
            environment.pop("LC_CTYPE", None)
    return environment


def recorder_variables(environment: Mapping[str, str], folder: Path | None) -> dict[str, str]:
    """What to add to `environment`. Dumps go to `folder`; without one, none are asked for."""
    # Each setting has its names, newest first. One that the user gave under any name is left alone.
    settings: list[tuple[tuple[str, ...], str]] = [
        (("PYTHONFAULTHANDLER",), "1"),
        (("PYTHONUNBUFFERED",), "1"),  # What is still in a buffer is lost in a crash.
    ]
    if folder is not None:
        # The driver expands % in the file's name.
        if environment.get("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "1") == "1" and "%" not in str(folder):
            settings += [
                (("CUDA_ENABLE_COREDUMP_ON_EXCEPTION",), "1"),
                (("CUDA_COREDUMP_FILE",), f"{folder}/cuda_coredump_%p"),
                (("CUDA_COREDUMP_GENERATION_FLAGS",), _SMALL_CORE),
                # This puts the kernel's name in the log, for images without cuda-gdb.
                (("CUDA_COREDUMP_SHOW_PROGRESS",), "1"),
            ]
        settings += [
            (("TORCH_FR_BUFFER_SIZE", "TORCH_NCCL_TRACE_BUFFER_SIZE"), "2000"),
            (("TORCH_FR_DUMP_TEMP_FILE", "TORCH_NCCL_DEBUG_INFO_TEMP_FILE"), f"{folder}/nccl_trace_rank_"),
            (("TORCH_NCCL_DUMP_ON_TIMEOUT",), "1"),
        ]
    # PyTorch warns of an old name, and an old PyTorch knows no other.
    spellings = 1 if _torch_version() >= (2, 9) else None
    return {
        name: value
        for names, value in settings
        if not any(name in environment for name in names)
        for name in names[:spellings]
    }


def _torch_version() -> tuple[int, ...]:
    """That of the PyTorch beside us, which is the server's as a rule. Empty if there is none."""
    for folder in sys.path:
        for path in Path(folder).glob("torch-*.dist-info"):
            return tuple(map(int, re.findall(r"\d+", path.name)[:2]))
    return ()
