"""Replaces private values with numbered placeholders."""

import re
from collections.abc import Iterable, Sequence

from crashlens.redact import addresses, content, hosts, names, people, secrets, shell
from crashlens.redact.known import Known
from crashlens.redact.rules import PLACEHOLDER, Kind, Rules, Span

_IDENTITIES = Rules(*people.RULES, *addresses.RULES, *hosts.RULES)
_MOST_KEPT = 8_000_000  # characters of the texts whose spans are kept


class Redactor:
    """One value gets one placeholder for as long as the redactor lives.

    A value that one text gives away (a host in NCCL's prefix) is also replaced in later texts where nothing
    marks it. To cover earlier texts too, `learn` them all first.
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
        self._find(text, everything=True)

    def learn_host(self, host: str | None) -> None:
        if host and _is_address(host):
            self.learn(f"ip={host}")
        elif host and names.is_name(host):
            self._remember(host, "host")

    def text(self, text: str) -> str:
        return self._replace(text, [*self._find(text, everything=True), *self._known.find(text)])

    def lines(self, lines: Sequence[str]) -> list[str]:
        """Neighbouring lines, where one can tell what the next holds (`Locals:`, a private key)."""
        joined = "\n".join(line.replace("\n", " ") for line in lines)
        return self.text(joined).split("\n") if lines else []

    def host(self, host: str) -> str:
        """A string that is known to be a host's name or address."""
        self.learn_host(host)
        if _is_address(host):
            return self.text(f"ip={host}").removeprefix("ip=")
        return self._placeholder(host, "host") if names.is_name(host) else self.text(host)

    def setting(self, name: str, value: str) -> str:
        """A fact's value. Only its name tells whether it is a secret, a host, a command or a version."""
        if name == "command":
            return self.command(value)
        if name.startswith("version.") and not any(mark in value for mark in "/@ "):
            return self.secrets(value)
        if secrets.is_secret_name(name):
            return self.variable(name, value)
        opening = f"{name.rpartition('.')[2]}='"
        named = self._find(f"{opening}{value}'", everything=True)
        shifted = [Span(start - len(opening), end - len(opening), kind) for start, end, kind in named]
        spans = [span for span in shifted if span.start >= 0 and span.end <= len(value)]
        return self._replace(value, [*spans, *self._find(value, everything=True), *self._known.find(value)])

    def learn_setting(self, name: str, value: str) -> None:
        if not name.startswith("version."):
            self.learn(value if name == "command" else f"{name.rpartition('.')[2]}='{value}'")

    def link(self, url: str) -> str:
        """A signature's source. It stays whole unless it leads into a private network."""
        match = re.match(r"\w+://([\w.-]+)(?:[:/]|$)", url)
        return url if match and not names.is_internal(match[1]) else self.text(url)

    def command(self, command: str) -> str:
        """A shell command. A word that changes is quoted anew, so no edit can unbalance its quotes."""
        import shlex

        self.learn(command)
        pieces, position, flag = [], 0, ""
        for match in shell.words(command):
            try:
                word = "".join(shlex.split(match[0]))
            except ValueError:
                return self.text(command)  # No shell would take it as it was, either.
            masked = self.text(self._argument(flag, word))
            flag = word
            if masked != word:
                assignment = re.match(r"[\w-]+=", match[0])
                name = assignment[0] if assignment and masked.startswith(assignment[0]) else ""
                pieces += [command[position : match.start()], name, shlex.quote(masked[len(name) :])]
                position = match.end()
        return "".join(pieces) + command[position:]

    def secrets(self, text: str) -> str:
        """Masks tokens, keys and passwords, and nothing else."""
        found = self._find(text, everything=False)
        return self._replace(text, found + [span for span in self._known.find(text) if span.kind == "secret"])

    def variable(self, name: str, value: str) -> str:
        """A variable's or setting's value, with secrets masked."""
        if secrets.is_secret_name(name) and secrets.is_secret_value(value):
            self._remember(value, "secret")
            return self._placeholder(value, "secret")
        return self.secrets(value)

    def arguments(self, argv: Sequence[str]) -> list[str]:
        """A command's arguments, with secrets masked."""
        self._find(" ".join(argv), everything=False)
        return [self._argument(flag, word) for flag, word in zip(["", *argv], argv, strict=False)]

    def _argument(self, previous: str, word: str) -> str:
        if re.fullmatch(r"--?[\w.-]+", previous) and not word.startswith("--"):
            word = self.variable(previous, word)
        if match := re.match(r"([\w.-]+)=", word):
            return match[0] + self.variable(match[1], word[match.end() :])
        return self.secrets(word)

    def _find(self, text: str, *, everything: bool) -> list[Span]:
        if everything and text in self._found:
            return self._found[text]
        lowered = text.lower()
        spans = list(secrets.find(text, lowered))
        if everything:
            spans += [*content.find(text, lowered), *_IDENTITIES.spans(text, lowered)]
        if "redacted-" in text:
            for match in PLACEHOLDER.finditer(text):  # New values must not take the numbers of old ones.
                self._numbers[match[1]] = max(self._numbers.get(match[1], 0), int(match[2]))
            spans = [span for span in spans if not _is_masked(text[span.start : span.end], span.kind)]
        for span in _outermost(spans):
            self._remember(text[span.start : span.end], span.kind)
        if everything and len(text) < self._room:
            self._room -= len(text)
            self._found[text] = spans
        return spans

    def _remember(self, value: str, kind: Kind) -> None:
        if kind in ("prompt", "local") or PLACEHOLDER.search(value):
            return
        self._known.add(value, kind)
        if kind == "host" and "." in value:
            short = value.partition(".")[0]
            if names.is_name(short) and not short.isalpha():
                self._known.add(short, kind)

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
            spans = [span for span in spans if not (span.start in inside and span.end - 1 in inside)]
        pieces, position = [], 0
        for start, end, kind in _outermost(spans):
            value = text[start:end]
            # Line feeds are kept, so that line numbers hold.
            pieces += [text[position:start], self._placeholder(value, kind), "\n" * value.count("\n")]
            position = end
        return "".join(pieces) + text[position:]


def _is_address(host: str) -> bool:
    return ":" in host or ("." in host and host.replace(".", "").isdigit())


def _is_masked(value: str, kind: Kind) -> bool:
    if kind in ("secret", "prompt", "local"):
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
