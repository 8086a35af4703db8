"""Replaces private values with numbered placeholders."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from crashlens.redact import (
    addresses,
    content,
    echoes,
    hosts,
    names,
    people,
    secrets,
    settings,
    stacks,
    strings,
)
from crashlens.redact.decoding import decode
from crashlens.redact.known import Known
from crashlens.redact.rules import PLACEHOLDER, Kind, Rules, Span
from crashlens.support import shell

_IDENTITIES = Rules(*people.RULES, *addresses.RULES, *hosts.RULES)
_MOST_KEPT = 8_000_000  # characters of the texts whose spans are kept
_LAYERS = 3  # of escaping
# Facts that a program or we worded, and those that are a shell's line.
_DESCRIPTIONS = ("version", "gpu", "cpu", "engine", "cpu_flags", "hint", "chosen", "place")
_COMMANDS = ("command", "replay")


class Redactor:
    """One value gets one placeholder for as long as the redactor lives.

    A value that one text gives away (a host in NCCL's prefix) is also replaced in later texts where nothing
    marks it. To cover earlier texts too, `learn` them all first.

    `text`, `lines`, `setting` and `command` are for publishing. `secrets`, `variable` and `arguments` are for
    what stays on the user's machine, where names, addresses and paths are of use.
    """

    def __init__(self, hosts: Iterable[str | None] = ()) -> None:
        self._placeholders: dict[str, str] = {}
        self._numbers: dict[str, int] = {}  # the highest in use, by kind
        self._known = Known()
        self._found: dict[str, list[Span]] = {}  # A text is learnt, then replaced, and ranks repeat it.
        self._room = _MOST_KEPT
        for host in hosts:
            self.learn_host(host)

    @property
    def count(self) -> int:
        """How many different values were replaced."""
        return len(self._placeholders)

    def learn(self, text: str) -> None:
        self._spans(text)

    def learn_host(self, host: str | None) -> None:
        if host and _is_address(host):
            self.learn(f"ip={host}")
        elif host and names.is_name(host):
            self._known.add(host, "host")

    def learn_setting(self, name: str, value: str) -> None:
        if name == "model":
            self._known.spare(value)
        if name in _COMMANDS:
            self._each_value([word.value for word in shell.words(value)], self._learnt)
        else:
            self._setting_spans(name, value)

    def text(self, text: str) -> str:
        """Keeps a message's own words and what is known to be harmless."""
        return self._replace(text, [*self._spans(text), *self._known.find(text)])

    def lines(self, lines: Sequence[str]) -> list[str]:
        """Neighbouring lines, where one can tell what the next holds (`Locals:`, an open quote)."""
        joined = "\n".join(line.replace("\n", " ") for line in lines)
        return self.text(joined).split("\n") if lines else []

    def recognised(self, text: str) -> str:
        """Replaces only what is known to be private. For our own sentences, and for fingerprints."""
        return self._replace(text, [*self._noted(text, _recognised(text)), *self._known.find(text)])

    def host(self, host: str) -> str:
        """A string that is known to be a host's name or address."""
        self.learn_host(host)
        if _is_address(host):
            return self.text(f"ip={host}").removeprefix("ip=")
        return self._placeholder(host, "host") if names.is_name(host) else self.text(host)

    def setting(self, name: str, value: str) -> str:
        """A fact's, flag's or variable's value, which is judged with its name."""
        if name in _COMMANDS:
            return self.command(value)
        if name.startswith("version.") and not any(mark in value for mark in "/@ "):
            return self.secrets(value)
        return self._replace(value, [*self._setting_spans(name, value), *self._known.find(value)])

    def link(self, url: str) -> str:
        """A signature's source. It stays whole unless it leads into a private network."""
        match = re.match(r"\w+://([\w.-]+)(?:[:/]|$)", url)
        return url if match and not names.is_internal(match[1]) else self.text(url)

    def command(self, command: str) -> str:
        """A shell command. A word that changes is quoted anew, so no edit can unbalance its quotes."""
        self.learn_setting("command", command)
        words = shell.words(command)
        masked = self._each_value([word.value for word in words], self.setting, self.text)
        pieces, position = [], 0
        for word, new in zip(words, masked, strict=True):
            if new != word.value:
                pieces += [command[position : word.start], shell.join([new])]
                position = word.end
        return "".join(pieces) + command[position:]

    def secrets(self, text: str) -> str:
        """Masks tokens, keys and passwords, and nothing else."""
        listed = settings.in_flags(text) if "-key " in text else ()  # `--api-key A B`
        found = self._noted(
            text, [*secrets.find(text, text.lower()), *(s for s in listed if s.kind == "secret")]
        )
        return self._replace(text, found + [span for span in self._known.find(text) if span.kind == "secret"])

    def variable(self, name: str, value: str) -> str:
        """A variable's or flag's value, masked unless it is harmless or a host, a URL or a path."""
        spans = self._setting_spans(name, value)
        hidden = [span for span in spans if span.kind == "secret" or span.kind == "value" and _is_data(value)]
        return self.secrets(self._replace(value, hidden))

    def arguments(self, argv: Sequence[str]) -> list[str]:
        """A command's arguments, masked as `variable` does."""
        self._each_value(argv, self._learnt)
        return self._each_value(argv, self.variable, self.secrets)

    def _each_value(
        self, words: Sequence[str], value: Callable[[str, str], str], other: Callable[[str], str] = str
    ) -> list[str]:
        values = {index: (start, name) for index, start, name in settings.values_of(words)}
        changed = []
        for index, word in enumerate(words):
            start, name = values.get(index, (0, ""))
            changed.append(word[:start] + value(name, word[start:]) if name else other(word))
        return changed

    def _learnt(self, name: str, value: str) -> str:
        self._setting_spans(name, value)
        return value

    def _setting_spans(self, name: str, value: str) -> list[Span]:
        if name.partition(".")[0] in _DESCRIPTIONS:
            return [] if name.startswith("version.") and "/" not in value else self._spans(value)
        name = name.removeprefix("env.")
        spans = _recognised_in_setting(name, value)
        kind = settings.verdict(name, value if secrets.is_secret_name(name) else _blanked(value, spans))
        if kind == "value" and (fields := settings.fields_of(value)):
            return [
                span.moved(start) for start, key, part in fields for span in self._setting_spans(key, part)
            ]
        if kind:
            return self._noted(value, [Span(0, len(value), kind)])
        return [*self._noted(value, spans), *self._spans(value)]

    def _spans(self, text: str) -> list[Span]:
        if (spans := self._found.get(text)) is None:
            spans = self._noted(text, _private(text, _LAYERS) if len(text) > 300 else _private_in_short(text))
            if len(text) < self._room:
                self._room -= len(text)
                self._found[text] = spans
        return spans

    def _noted(self, text: str, spans: list[Span]) -> list[Span]:
        """Remembers the values, so that they are replaced wherever else they stand."""
        if "redacted-" in text:
            for match in PLACEHOLDER.finditer(text):  # New values must not take the numbers of old ones.
                self._numbers[match[1]] = max(self._numbers.get(match[1], 0), int(match[2]))
            spans = [span for span in spans if not _is_masked(text[span.start : span.end], span.kind)]
        spans = [s for s in spans if s.kind != "value" or not self._known.is_spared(text[s.start : s.end])]
        for span in spans:
            if span.spreads:
                self._known.add(text[span.start : span.end], span.kind)
        return spans

    def _placeholder(self, value: str, kind: Kind) -> str:
        if PLACEHOLDER.fullmatch(value):
            return value
        if value not in self._placeholders:
            self._numbers[kind] = self._numbers.get(kind, 0) + 1
            self._placeholders[value] = f"redacted-{kind}-{self._numbers[kind]}"
        return self._placeholders[value]

    def _replace(self, text: str, spans: list[Span]) -> str:
        if not spans:
            return text
        if "redacted-" in text:
            inside = {i for match in PLACEHOLDER.finditer(text) for i in range(*match.span())}
            spans = [span for span in spans if not inside.issuperset(range(span.start, span.end))]
        pieces, position = [], 0
        for start, end, kind, _ in _outermost(spans):
            value = text[start:end]
            # Line feeds are kept, so that line numbers hold.
            pieces += [text[position:start], self._placeholder(value, kind), "\n" * value.count("\n")]
            position = end
        return "".join(pieces) + text[position:]


def _recognised(text: str) -> list[Span]:
    lowered = text.lower()
    return [
        *secrets.find(text, lowered),
        *content.KEYED.spans(text, lowered),
        *_IDENTITIES.spans(text, lowered),
    ]


@lru_cache(maxsize=4096)
def _recognised_in_setting(name: str, value: str) -> list[Span]:
    opening = f"{name} '" if name.startswith("--") else f"{name.rpartition('.')[2]}='"
    named = (span.moved(-len(opening)) for span in _recognised(f"{opening}{value}'"))
    return [span for span in named if span.start >= 0 and span.end <= len(value)]


@lru_cache(maxsize=20_000)
def _private_in_short(text: str) -> list[Span]:
    """Frames and our own sentences recur from case to case, and most names in code need no search."""
    return [] if re.fullmatch(r"[a-z_]*", text) else _private(text, _LAYERS)


def _private(text: str, layers: int) -> list[Span]:
    """What is recognised, and then what is not known to be harmless in the rest."""
    lowered = text.lower()
    spans = [*_recognised(text), *stacks.find(text, lowered)]
    rest = _blanked(text, spans)
    spans += [
        *settings.find(rest),
        *strings.find(rest),
        *content.find(rest, lowered),
        *echoes.find(rest),
        *people.find_folders(rest),
    ]
    if layers and (decoded := decode(text)):
        spans += map(decoded.restore, _private(decoded.text, layers - 1))
    return [span for span in spans if span.start < span.end]


def _blanked(text: str, spans: list[Span]) -> str:
    """The text with underscores for what is replaced anyway: `zeus:5000` is harmless but for its host."""
    if "redacted-" in text:
        text = PLACEHOLDER.sub(lambda match: "_" * len(match[0]), text)
    pieces, position = [], 0
    for start, end, _, _ in _outermost(spans):
        pieces += [text[position:start], re.sub(r"[^\n]", "_", text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def _is_data(value: str) -> bool:
    return not re.fullmatch(r"[~./][^\s=?]*", value)


def _is_address(host: str) -> bool:
    return ":" in host or ("." in host and host.replace(".", "").isdigit())


def _is_masked(value: str, kind: Kind) -> bool:
    if kind in ("secret", "prompt", "local", "value"):
        return bool(PLACEHOLDER.fullmatch(value.rstrip("\n")))
    return bool(PLACEHOLDER.search(value))


def _outermost(spans: list[Span]) -> list[Span]:
    """In order, with those that overlap joined, so that no part of either is left."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
        elif span.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=span.end)
    return merged
