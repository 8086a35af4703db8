"""Values that were recognised in one place, and are looked for in every other."""

import re
from collections.abc import Iterator

from crashlens.redact.rules import Kind, Span

_WORD = re.compile(r"[A-Za-z0-9]+")
_CUT = re.compile(r"[\w+/=-]{1,64}+(?=\.\.\.|$)", re.MULTILINE)
_LONGEST = 512
_OPENING = 8  # characters by which a secret is recognised where its end was cut off


class Known:
    """Indexed by each value's first word, so that a search costs the same for 2 hosts and for 2,000."""

    def __init__(self) -> None:
        self._kinds: dict[str, Kind] = {}
        self._shapes: dict[str, set[tuple[int, int]]] = {}  # first word -> its offset, the value's length
        self._openings: set[str] = set()

    def add(self, value: str, kind: Kind) -> None:
        # A short secret such as "1234" or "test" would be found in every size and path.
        too_plain = kind == "secret" and len(value) < (8 if value.isalpha() or value.isdigit() else 6)
        if too_plain or len(value) > _LONGEST or not (word := _WORD.search(value)):
            return
        self._kinds.setdefault(value, kind)
        self._shapes.setdefault(word[0], set()).add((word.start(), len(value)))
        if kind == "secret" and len(value) > 2 * _OPENING:
            self._openings.update(value[:length] for length in range(_OPENING, min(len(value), 64)))

    def find(self, text: str) -> Iterator[Span]:
        if not self._shapes:
            return
        for word in _WORD.finditer(text):
            for offset, length in self._shapes.get(word[0], ()):
                start = word.start() - offset
                end = start + length
                kind = self._kinds.get(text[start:end]) if start >= 0 else None
                if kind and _stands_alone(text, start, end, kind):
                    yield Span(start, end, kind)
            head = text[word.start() : word.start() + _OPENING]
            if (
                head in self._openings
                and (cut := _CUT.match(text, word.start()))
                and cut[0] in self._openings
            ):
                yield Span(*cut.span(), "secret")


def _stands_alone(text: str, start: int, end: int, kind: Kind) -> bool:
    value, before, after = text[start:end], text[max(start - 64, 0) : start], text[end : end + 2]
    if value[-1].isalnum() and after[:1].isalnum() and after[0].isascii():
        return False
    if kind == "ip":
        return not (before.endswith(("==", ".so.")) or re.match(r"\.\d", after))
    if kind == "secret" or not value.isalpha():
        return True
    # A name that is a plain word may be one elsewhere: a user called max leaves --max-model-len alone.
    if re.search(r"(?<![\w-])--[\w-]*$", before):
        return False
    if len(value) >= 5:
        return True
    if before.endswith(("_", "-", ".")) or after.startswith(("_", "-", "(")):
        return False
    return kind == "host" or before.endswith(("/", "~")) or after.startswith(("/", "@"))
