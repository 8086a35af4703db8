"""Takes the program at its word: what its error advises, and which options it names."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from crashlens.advice.failure import Failure
from crashlens.advice.fitting import settings_in
from crashlens.advice.launch import is_everyday, opted_into, pattern
from crashlens.advice.offers import Offer, Rank, cited, in_effect, is_number
from crashlens.advice.releases import Release
from crashlens.model.events import Kind
from crashlens.model.facts import Value
from crashlens.parsers.facts import canonical
from crashlens.parsers.facts.hints import ADVISES
from crashlens.parsers.facts.names import typed
from crashlens.support.text import deferred

_SENTENCE_END = deferred(r"(?<!e\.g\.)(?<!i\.e\.)(?<!\b\d\.)(?<=[.!?])\s+(?=[A-Z`])")
# The exception's class before the words, and after them the input that Pydantic appends.
_WRAPPING = deferred(r"^[\w.]*(?:Error|Exception)\w*: (?:Worker failed with error ')?| \[type=.*")
_QUOTED = deferred(r"""(?<!\w)(?:'[^']*+(?:'|$)|"[^"]*+(?:"|$))""")
_IDENTIFIER = deferred(r"(?<![\w/.-])[a-z][a-z0-9]*(?:[_-][a-z0-9]+)+(?![\w/(-]|\.\w)")
_PACKAGE = deferred(r"(?i)\b(?:install|upgrade|downgrade|update) +(?!it\b|the\b|to\b|your\b|a\b)[`'\"\w-]")
_SETTING = deferred(r"\b[a-z]+_\w+[:=]\w")
_ASSIGNED = r"""[`'"]?(?:[= ]| to )[`'"]?([\w.:-]*\w)"""
_AGAINST = deferred(r"(?i)\b(?:remov|drop|without|unset|disabl|turn(?:ing)? off|not |n't )")
_OVERRIDES = deferred(r"[A-Z]_ALLOW_|caution|own risk")
_TOO_HIGH = deferred(r"(?i)\) (?:exceeds|is (?:greater|larger)|must (?:not exceed|be (?:less|smaller)))")
# These name a variable or an attribute of the code, which only happens to be an option's name too.
_SLIPS = ("AttributeError", "TypeError", "KeyError", "NameError", "UnboundLocalError", "ImportError")
_REFUSING = ("configuration", "code-defect", "model")
_LINES_AFTER, _LINES_BEFORE = 4, 6
_ASIDE = Rank.RISKY - 2  # advice beside the error, which may be about something else
_LONGEST = 300
_MOST_QUOTED = 2
_MOST_NAMED = 4


def from_program(failure: Failure, release: Release) -> Iterator[Offer]:
    # The error of a refused request repeats what the client sent.
    if failure.origin is None or failure.origin.quoted or failure.category in ("request", "terminated"):
        return
    advice = dict(reversed(list(_advice(failure))))
    quoted = [offer for text in reversed(advice) if (offer := _quoted(text, advice[text], failure, release))]
    yield from sorted(quoted, key=lambda offer: -offer.rank)[:_MOST_QUOTED]
    repeats_launch = failure.origin.kind in (Kind.EXIT, Kind.SIGNAL) or "unrecognized arg" in failure.message
    if failure.origin.type not in _SLIPS and not repeats_launch:
        yield from _named_options(failure, release, " ".join(offer.action for offer in quoted))


def _advice(failure: Failure) -> Iterator[tuple[str, float]]:
    """The sentences that tell what to do, each with its rank."""
    for error in failure.errors:
        sent = {line.text.strip() for line in error.lines if line.line_kind == "user"}
        lines = [line for line in (error.message or error.text).split("\n", 40)[:40] if line.strip()]
        for line, after in zip_longest(lines, lines[1:], fillvalue=""):
            # A wrapper gives the same advice whatever it caught.
            rank = Rank.ADVISED if error is failure.origin and not re.match(r"\d\. ", line) else _ASIDE
            if line.strip() not in sent:
                rest = f" {after.strip()}" if after.strip() not in sent else ""  # `Install it with:`
                yield from ((text + rest * text.endswith(":"), rank) for text in _sentences(line))
    origin = failure.errors[0]
    numbers = [line.number for line in origin.lines] or [origin.line or 0]
    for hint in failure.hints:
        at = hint.line or 0
        near = min(numbers) - _LINES_BEFORE <= at <= max(numbers) + _LINES_AFTER and at not in numbers
        if near and hint.file == origin.file and hint.source and hint.source.level not in ("info", "debug"):
            its_own = hint.source.level != "warning" and (at > max(numbers) or hint.source.level == "error")
            yield from ((text, Rank.ADVISED if its_own else _ASIDE) for text in _sentences(str(hint.value)))


def _sentences(line: str) -> Iterator[str]:
    line = _WRAPPING.sub("", line[:2000].strip())
    # Words between quotes are a value, perhaps a client's, and not the program's own.
    own = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), line)
    start = 0
    for end in (*(gap.end() for gap in _SENTENCE_END.finditer(own)), len(own)):
        if ADVISES.search(own, start, end) and not pattern("routine_advice").search(line[start:end]):
            yield line[start:end].strip()
        start = end


def _options_in(text: str, release: Release) -> dict[str, str]:
    """As `settings_in`, and options by their names in Python."""
    words = {word: canonical(word) for word in _IDENTIFIER.findall(text)}
    return settings_in(text) | {w: name for w, name in words.items() if release.having(name) & release.bits}


def _quoted(sentence: str, rank: float, failure: Failure, release: Release) -> Offer | None:
    named = _options_in(sentence, release)
    unindexed = release.index is None and any("_" in word for word in _IDENTIFIER.findall(sentence))
    if not (named or unindexed or _PACKAGE.search(sentence) or _SETTING.search(sentence)):
        return None
    text = sentence if len(sentence) <= _LONGEST else sentence[:_LONGEST] + " ..."
    if _OVERRIDES.search(sentence):  # The catalog may know a cure that keeps the safeguard.
        rank = min(rank, Rank.LIKELY - 1)
    offer = Offer(f'The program says: "{text}"', "program", rank)
    flags = dict.fromkeys(release.spelling.label(name) for word, name in named.items() if word[0].islower())
    if flags:
        offer.action += f" On the command line: {', '.join(flags)}."
    offer.notes += [
        f"Now {cited(fact)}."
        for name in named.values()
        if (fact := failure.facts.get(name)) and is_number(fact.value)
    ]
    if len(set(named.values())) == 1 and failure.outcome != "error":
        _read_change(offer, sentence, *named.popitem(), failure, release)
    return offer


def _read_change(offer: Offer, text: str, word: str, name: str, failure: Failure, release: Release) -> None:
    """Quoted advice is applied only where it plainly sets one option that the release has."""
    if release.index is None or is_everyday(name) or release.bits & ~release.having(name):
        return
    flag = word if word.startswith("--") else release.spelling.flag(name) or ""
    switch = "switch" in release.index.values("options", flag)
    assigned = re.search(re.escape(word) + _ASSIGNED, text)
    value: Value = typed(assigned[1]) if assigned else None
    against = _AGAINST.search(text[: text.index(word)][-30:])
    if against and not (assigned and "=" in assigned[0]):
        offer.removals = in_effect([name], failure.facts)
    elif switch:
        offer.settings = {name: value if isinstance(value, bool) else not word.startswith("--no-")}
    elif assigned and (
        "=" in assigned[0] or is_number(value) or value in release.index.values("choices", flag)
    ):
        offer.settings = {name: value}
    if any(v is None or release.bits & ~release.having(name, v) for v in offer.settings.values()):
        offer.settings = {}


def _named_options(failure: Failure, release: Release, quoted: str) -> Iterator[Offer]:
    lines = [_WRAPPING.sub("", line) for line in failure.message[:600].split("\n")[:3]]
    lines[1:] = [line for line in lines[1:] if not pattern("routine_advice").search(line)]
    own = _QUOTED.sub(lambda quote: "" if " " in quote[0] else quote[0], " ".join(lines))
    text = " ".join(part for part in _SENTENCE_END.split(own) if not pattern("routine_advice").search(part))
    given = {fact.name: fact for fact in opted_into(failure, release)}
    mentioned = _options_in(text, release).items()
    named = {name: word for word, name in mentioned if release.having(name) or name in given}
    shortest = 2 if failure.category in ("configuration", "model") else 3  # `fp8` is in many kernels' names.
    for name, chosen in given.items():  # by its value, or by its name in plain words
        for word in (str(chosen.value), name.removeprefix("enable_").replace("_", " ")):
            telling = len(word) > shortest and isinstance(typed(word), str)
            if telling and re.search(rf"(?i)(?<![\w/-]){re.escape(word)}(?![\w/-])", text):
                named.setdefault(name, word)
    for words in pattern("plain_names").findall(text) if failure.category in _REFUSING else ():
        if release.having(name := canonical(words.lower().replace(" ", "_"))) & release.bits:
            named.setdefault(name, words)
    if max(len(named), text.count("=")) > _MOST_NAMED:  # It prints a whole config.
        return
    for name, word in list(named.items())[:_MOST_QUOTED]:
        label, fact = release.spelling.label(name), given.get(name)
        if label in quoted or (is_everyday(name) and not name.endswith(("_size", "_len", "_length"))):
            continue
        offer = Offer(f"Change {label}, which the error names.", "program", Rank.NAMED)
        if _TOO_HIGH.search(text.lower().partition(word.lower())[2][:60]):
            offer.action = f"Lower {label}, which the error says is too high."
        elif fact:
            offer.action = f"Drop or change {label}, which the error names."
            offer.drops = offer.removals = [name]
        if fact and fact.value is not True:
            offer.notes.append(f"Now {cited(fact)}.")
        yield offer
