"""Damages real files. It knows their tokens, so that most results still reach deep into a parser."""

import json
import re

_NUMBERS = (
    b"",
    b"0",
    b"-1",
    b"00",
    b"13",
    b"99",
    b"1e999",
    b"4294967296",
    b"9" * 30,
    b"9" * 5000,
    "²".encode(),
    "٣".encode(),
)
_PIECES = (
    b"\n", b"\r", b"\0", b"\x1b[", b" ", b"\t", b'"', b"'", b"\\", b"(", b")", b"[", b"]", b"{", b"}", b"<", b">",
    b":", b"=", b",", b"|", b"#", b"```", b"\xff", b"\\ud800", b"\xed\xa0\x80", "\u2028İß".encode(), b"\x0c", b"%s", b"{0}",
)  # fmt: skip
_VALUES = (
    None,
    True,
    -1,
    2**70,
    1.5,
    float("nan"),
    float("inf"),
    "",
    "x",
    "\ud800",
    "-7",
    [],
    {},
    [None],
    [[]],
    [{}],
    {"x": None},
)


def damage(data, others, random):
    """One to four changes to `data`. `others` lend lines and pieces."""
    for _ in range(random.randint(1, 4)):
        data = random.choice(_CHANGES)(data, random.choice(others), random)
    return data


def _span(data, random):
    start = random.randint(0, len(data))
    return start, min(len(data), start + random.choice([0, 1, 3, 20, 200]))


def _truncate(data, other, random):
    cut = random.randint(0, len(data))
    return random.choice([data[:cut], data[cut:]])


def _splice(data, other, random):
    start, end = _span(data, random)
    source = random.randint(0, len(other))
    return data[:start] + other[source : source + random.choice([8, 80, 2000])] + data[end:]


def _overwrite(data, other, random):
    for _ in range(random.choice([1, 1, 20])):
        start, end = _span(data, random)
        piece = random.choice([b"", random.randbytes(min(4, end - start)), random.choice(_PIECES)])
        data = data[:start] + piece + data[end:]
    return data


def _numbers(data, other, random):
    share = random.choice([0.01, 0.1, 0.5])
    return re.sub(
        rb"\d+", lambda n: random.choice(_NUMBERS) if random.random() < share else n[0], data[:50_000]
    )


def _lines(data, other, random):
    lines = data.split(b"\n")
    for _ in range(random.choice([1, 5, 30])):
        index = random.randrange(len(lines))
        line = lines[index]
        cut = random.randint(0, len(line))
        choices = (
            [line, b""],
            [line[:cut]],
            [line[cut:]],
            [line[:cut], line[cut:]],
            [line.strip()],
            [line, line],
        )
        borrowed = (
            [random.choice(lines)],
            [line + random.choice(lines)],
            [random.choice(other.split(b"\n")), line],
        )
        lines[index : index + 1] = random.choice([*choices, *borrowed])
    return b"\n".join(lines)


def _json(data, other, random):
    """Give some field of a JSON file, or of one line of it, a value of another type."""
    lines = data.split(b"\n")
    for parts, index in (([data], 0), (lines, random.randrange(len(lines)))):
        try:
            parts[index] = json.dumps(
                retype(json.loads(parts[index]), random), separators=(",", ":")
            ).encode()
            return b"\n".join(parts)
        except (ValueError, RecursionError):
            continue
    return _lines(data, other, random)


def retype(value, random):
    if not isinstance(value, dict | list) or not value or random.random() < 0.1:
        return random.choice(_VALUES)
    changed = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < 0.1:
        del changed[key]
    else:
        changed[key] = retype(value[key], random)
    return changed


_CHANGES = (_truncate, _splice, _overwrite, _numbers, _lines, _lines, _json, _json)


def stretch(data, random):
    """A function that gives `data` with a short piece of one line repeated to a given length."""
    lines = data.split(b"\n")
    index = random.randrange(len(lines))
    line = lines[index][:400]
    start = random.randint(0, len(line))
    unit = (
        random.choice(
            [line[start : start + random.choice([1, 2, 5, 12, 40])], line, random.choice(_PIECES[1:])]
        )
        or b"a"
    )
    rest = random.choice([line[start:], b"", b"!"])
    before, after = lines[max(0, index - 12) : index], lines[index + 1 : index + 12]
    return lambda size: b"\n".join([*before, line[:start] + unit * (size // len(unit)) + rest, *after])
