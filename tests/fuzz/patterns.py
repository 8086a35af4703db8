"""Looks for patterns in our source that take more than linear time, by feeding each its own literals.

nice python -m tests.fuzz.patterns

It finds the compiled patterns in each module's globals. One that the code only ever gives a short slice is
harmless, so read each finding's callers.
"""

import importlib
import inspect
import pkgutil
import re
import sys
import time

import crashlens

_LENGTH = 16_000
_SLOW = 0.03  # seconds; a linear pattern takes about a millisecond
_FILLERS = (
    " ",
    "a",
    "A",
    "0",
    "a.",
    "a ",
    "a/",
    "a:",
    "0.",
    "-",
    "=",
    "(",
    "[",
    "<",
    "'",
    '"',
    "\\",
    "a=",
    "0, ",
)


def _patterns():
    """Each pattern's name, and the way in which its module applies it."""
    for info in pkgutil.walk_packages(crashlens.__path__, "crashlens."):
        if info.name.endswith("__main__"):
            continue
        module = importlib.import_module(info.name)
        source = inspect.getsource(module)
        for name, value in vars(module).items():
            if re.search(rf"^{name} = (?:re\.compile|deferred)\(", source, re.M) and isinstance(
                value.pattern, str
            ):
                uses = set(re.findall(rf"\b{name}\b(\.\w+)?(?! =)", source))
                anchored = uses <= {".match", ".fullmatch", ".pattern"}
                method = value.fullmatch if ".fullmatch" in uses else value.match
                yield f"{info.name}.{name}", value.pattern, method if anchored else value.findall


def _texts(pattern):
    plain = re.sub(r"\(\?(?:P<\w+>|<?[:=!])|\\[A-Za-z]|\{[\d,]+\}|(?<!\\)\[.*?[^\\]\]", "\0", pattern)
    literals = {re.sub(r"\\(.)", r"\1", piece) for piece in re.split(r"(?<!\\)[\0|()*+?^$.]", plain)}
    for literal in ["", *sorted(literal for literal in literals if len(literal) > 1)[:40]]:
        yield from ((literal, filler) for filler in _FILLERS)
        yield from (("", literal + end) for end in ("", " ", "a ") if literal)


def _seconds(apply, start, unit, length):
    text = start + unit * (length // len(unit)) + "\x01"
    before = time.process_time()
    apply(text)
    return time.process_time() - before


def main():
    found = 0
    for name, pattern, apply in _patterns():
        for start, unit in _texts(pattern):
            # A short text first, since a cubic pattern would not finish the long one.
            if (short := _seconds(apply, start, unit, _LENGTH // 16)) < _SLOW / 400:
                continue
            long = short * 256 if short > _SLOW else _seconds(apply, start, unit, _LENGTH)
            if long > max(_SLOW, 64 * short):
                print(f"{name}: {long:.2f} s on {start!r} + {unit!r} * n", flush=True)
                found += 1
                break
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
