"""A short cut for pickles in the narrow dialect that PyTorch's flight recorder writes.

Every opcode is checked first, and only then does Python's fast unpickler see the data. The dialect leaves
out all that `plain_pickle` guards against:

- no opcode names, builds or calls an object;
- the memo's indexes stay below 65,536, and no string is longer than the file, so little is allocated;
- a tuple holds two strings or memo entries, and the memo holds no tuple, so tuples never nest;
- there are no floats, long integers or tuples of numbers, whose hashes could be made to collide.
"""

import io
import pickle
import re
from typing import NoReturn

_START, _STOP, _STRING = b"\x80\x02", b".", b"X"
_PUT = rb"(?:q.|r..\x00\x00)?"
_SHORT_STRING = b"X(?:%b)%b" % (b"|".join(rb"\x%02x\x00\x00\x00.{%d}" % (n, n) for n in range(64)), _PUT)
_ATOM = rb"(?:h.|j....|%b)" % _SHORT_STRING
_OPCODES = (
    # Runs of the opcodes below, only for speed: the matcher pays for each round more than for each byte.
    rb"h.h.h.h.h.h.h.h.(?=h.[^\x86])",
    rb"h.(?:K.|M..|[N\x88\x89]|\]\(h.e(?![qr])|h.\x86|h.(?=h.[^\x86]|[^hjX]))",
    rb"h.(?![hjX])",
    rb"\]\((?![eu])",
    rb"e(?![qr])",
    rb"K.",
    rb"M..",
    rb"J....",
    rb"\x8a\x08.{8}",
    rb"[N\x88\x89]",
    rb"\](?:\(e)?" + _PUT,
    rb"\}(?:\(u)?" + _PUT,
    # Never empty, since adding nothing works on a tuple too, which a PUT would then find on top.
    rb"\((?![eu])",
    rb"[eu]" + _PUT,
    _ATOM + _ATOM + rb"\x86",
    _ATOM,
)
# Nothing follows the repeat, so it never backtracks. Its bound keeps the matcher's own stack small.
_RUN = re.compile(b"(?:%b){1,1000}" % b"|".join(_OPCODES), re.DOTALL)
_AFTER_STRING = re.compile(_PUT, re.DOTALL)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError("no object may be named")


def load_if_narrow(data: bytes) -> object | None:
    """None where the pickle is outside the dialect, or damaged."""
    if not is_narrow(data):
        return None
    try:
        # Without a buffer to peek into, it calls `read` for each opcode.
        value: object = _Unpickler(io.BufferedReader(io.BytesIO(data), len(data))).load()
    except (pickle.UnpicklingError, AttributeError, IndexError, TypeError, ValueError):
        return None
    return value


def is_narrow(data: bytes) -> bool:
    if not data.startswith(_START):
        return False
    at = len(_START)
    while at < len(data):
        match = _RUN.match(data, at)
        if match is None and data.startswith(_STRING, at):
            match = _AFTER_STRING.match(data, at + 5 + int.from_bytes(data[at + 1 : at + 5], "little"))
        if match is None:
            return data[at:] == _STOP
        at = match.end()
    return False
