"""Looks at a program that the kernel would not start, as a shell does."""

import os
import re
import shutil
from contextlib import suppress


def find_script(program: str) -> str | None:
    """The path of a text file without a `#!` line. Shells, `env` and `nohup` give those to /bin/sh."""
    head = _head(program)
    return shutil.which(program) if b"\0" not in head and not head.startswith(b"#!") else None


def explain(program: str, error: OSError) -> str:
    """Why it did not start. "No such file" alone misleads where the file is plainly there."""
    if isinstance(error, FileNotFoundError):
        if (named := re.match(rb"#![ \t]*([^ \t\n]+)", _head(program))) and not os.path.exists(named[1]):
            return f"its interpreter {os.fsdecode(named[1])} does not exist"
        if re.match(r"\w+=", program):
            return "that sets a variable; write `crashlens run -- env NAME=VALUE COMMAND`"
        if " " in program:
            return f"{error.strerror}; give the command without quotes, or after `sh -c`"
    return error.strerror or str(error)


def _head(program: str) -> bytes:
    with suppress(OSError), open(shutil.which(program) or "", "rb") as file:
        return file.read(256)
    return b""
