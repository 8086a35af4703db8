"""Ranks what a launch opted into by its nearness to the failure."""

import json
import re
from collections.abc import Iterator
from functools import cache

from crashlens.advice.failure import Failure
from crashlens.advice.offers import Offer, Rank, is_number
from crashlens.advice.releases import Release
from crashlens.engines import processes, section
from crashlens.model.facts import Fact, Value
from crashlens.parsers.facts.arguments import was_chosen
from crashlens.parsers.facts.index import shown
from crashlens.parsers.facts.names import DESCRIPTIONS
from crashlens.parsers.facts.page import GUESSED, PRINTED

# The failures that another code path may avoid, whatever their words.
RUN_TIME = ("gpu-fault", "gpu-runtime", "native-crash", "hang", "code-defect")
# Those that may go when a launch gives up something that it opted into.
OPTED_OUT_OF = (*RUN_TIME, "configuration", "unknown")

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z\d]+(?![a-z])")
# Without a sign: a back end replaces the most code, and an engine's variable is rarely set by habit.
_BACKEND, _VARIABLE, _SWITCH = 55, 49, 39
_INDIVISIBLE = re.compile(r"([1-9]\d{0,8})\)? (?:must be|is not) divisible by \D{0,40}(\d{1,4})\b")
_MOST = 6


@cache
def pattern(key: str) -> re.Pattern[str]:
    """One of the lists in python.yaml's `suspects`."""
    return re.compile("|".join(section("suspects")["python"][key]), re.IGNORECASE)


def is_everyday(name: str) -> bool:
    """It says what to serve, where and to whom. To drop it is no workaround."""
    return name in DESCRIPTIONS or pattern("everyday").search(name) is not None


def opted_into(failure: Failure, release: Release) -> list[Fact]:
    """The options and variables that the user set, less the everyday ones."""
    steering = tuple(f"env.{start}" for start in processes().variables)
    found: dict[str, Fact] = {}
    for fact in failure.facts.sources():
        if fact.name.startswith("env."):
            given = fact.weight > GUESSED and (
                fact.name.startswith(steering) or pattern("variables").match(fact.name[4:])
            )
        else:
            given = "." not in fact.name and (was_chosen(fact) or _is_switched_on(fact, release))
            given &= len(fact.name) > 3  # A short flag whose long name is unknown cannot be spelled.
            if given and release.bits:
                given = _having_default(fact.name, fact.value, release) != release.bits
        if given and not pattern("inevitable").fullmatch(str(fact.value)) and not is_everyday(fact.name):
            found.setdefault(fact.name, fact)
    return list(found.values())


def _is_switched_on(fact: Fact, release: Release) -> bool:
    """Among all the arguments that an engine prints. It sets some `disable_` switches itself."""
    on = fact.value is True and fact.weight == PRINTED and fact.name.startswith("enable_")
    return on and bool(_having_default(fact.name, False, release))


def _having_default(name: str, value: Value, release: Release) -> int:
    """Those of the releases in question in which an option has this value by default."""
    return (
        release.index.values("defaults", name).get(json.dumps(value), 0) & release.bits
        if release.index
        else 0
    )


def from_launch(failure: Failure, release: Release) -> Iterator[Offer]:
    if failure.category not in (*OPTED_OUT_OF, "communication", "environment", "model"):
        return
    texts = (
        failure.message[:400],
        *(place.partition(": ")[0].split("/", 3)[-1] for _, place in failure.calls),
    )
    places = [_words(text) for text in texts]
    places[0] |= _words((failure.kernel or "")[:200])
    yield from _fewer_parts(failure, release)
    offers = (_offer(fact, places, failure, release) for fact in opted_into(failure, release))
    yield from sorted(filter(None, offers), key=lambda offer: -offer.rank)[:_MOST]


def spread(offers: list[Offer]) -> None:
    """Options that only tune one feature, as `--hicache-*` do, are one suspect. The best speaks for it."""
    seen: set[str] = set()
    for offer in sorted(offers, key=lambda offer: -offer.rank):
        found = (pattern("families").search(name) for name in (*offer.drops, *offer.settings))
        families = {str(one.lastindex) for one in found if one}
        if offer.basis == "launch" and families & seen:
            offer.rank = min(offer.rank, _SWITCH + 3)
        seen |= families


def _fewer_parts(failure: Failure, release: Release) -> Iterator[Offer]:
    """`Total number of attention heads (9) must be divisible by tensor parallel size (2)`"""
    size, found = failure.facts.value("tp_size"), _INDIVISIBLE.search(failure.message[:400])
    if found and size == int(found[2]) > 1:
        fitting = max(parts for parts in range(1, int(found[2])) if int(found[1]) % parts == 0)
        action = (
            f"Lower {release.spelling.label('tp_size')} from {size} to {fitting}, which divides {found[1]}."
        )
        yield Offer(action, "launch", Rank.MISMATCH, settings={"tp_size": fitting})


def _words(text: str) -> set[str]:
    return {
        word for word in map(str.lower, _WORD.findall(text)) if not pattern("empty_words").fullmatch(word)
    }


def _offer(fact: Fact, places: list[set[str]], failure: Failure, release: Release) -> Offer | None:
    variable, value = fact.name.startswith("env."), shown(fact.value)
    cautious = pattern("cautious").search(f"{fact.name.removeprefix('env.').lower()}={value}")
    own = _words(fact.name.removeprefix("env.") + (f" {value}" if len(value) < 30 else ""))
    depth = next((depth for depth, words in enumerate(places) if own & words), None)
    amount = is_number(fact.value) and not (variable and fact.value in (0, 1))
    label = release.spelling.label(fact.name)
    if amount and pattern("amounts").search(fact.name):
        if len(value) < 3 or not re.search(
            rf"(?<![\w.:]){re.escape(value)}(?!\w|\.\d)", failure.message[:400]
        ):
            return None
        action = f"Change {label}, now {value}, or drop it to get the default."
        return Offer(action, "launch", Rank.SIGN + 8, notes=["The error holds that number."])
    if cautious:
        return None
    if depth is not None:
        shared = own & places[depth]
        rank = max(Rank.SIGN + 5 * min(len(shared), 3) - 3 * depth, _SWITCH + 3) - 12 * (
            failure.category == "model"
        )
        reason = f'"{min(shared)}" is also in the {"stack" if depth else "error"}.'
    elif failure.category in OPTED_OUT_OF:
        engines_own = variable and fact.name[4:].startswith(processes().variables)
        rank = _BACKEND if fact.name.lower().endswith("backend") else _VARIABLE if engines_own else _SWITCH
        reason = "Nothing shows that it is at fault."
    else:
        return None
    given = release.spelling.words(fact.name, fact.value) if len(value) < 40 and "=" not in value else label
    action = f"{'Unset' if variable else 'Drop'} {given}, which this launch opts into."
    return Offer(action, "launch", rank, drops=[fact.name], removals=[fact.name], notes=[reason])
