"""Finds the features that a failure ran through, and their switches: the engines' `features` sections."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from crashlens.advice.failure import Failure
from crashlens.advice.fitting import fit_to_release
from crashlens.advice.launch import OPTED_OUT_OF, RUN_TIME, pattern
from crashlens.advice.mismatch import distribution_of
from crashlens.advice.offers import Offer, Rank, check_launch, in_effect, launch_is_whole, outermost
from crashlens.advice.packages import to_pinned
from crashlens.advice.releases import Release
from crashlens.engines import ENGINE_NAMES, section
from crashlens.model.facts import Fact
from crashlens.model.report import Basis
from crashlens.parsers.facts.arguments import was_chosen
from crashlens.parsers.facts.index import shown

# How much less a feature's sign says in the other categories. In those not listed it says nothing.
_DISCOUNT = dict.fromkeys(RUN_TIME, 0) | {
    "environment": 0, "configuration": 0, "communication": 0, "unknown": 10, "model": 10, "gpu-oom": 20,
}  # fmt: skip
_PER_FRAME = 4
_OUTERMOST = 46
_UNSEEN = 24  # less, where the input does not show whether the feature is on
_SEVERAL_GPUS_UNSEEN = 6  # Most servers have several.
_FOR_BOTH = 8  # more, where it holds whichever engine ran
_SECOND_SWITCH = 14
_NO_SIGN = ("Nothing shows that it is at fault.", "Nothing shows that it is at fault, or in use.")
_WORDS = "The error's words point to it."
_ON = "^(?!(?:null|false|0|none|auto|)$)"


class Feature(NamedTuple):
    """docs/advice.md describes the fields."""

    name: str
    switches: list[dict[str, Any]]
    sign: str = ""
    when: str = ""
    unless: Sequence[str] = ()
    needs: Sequence[str] = ()
    chosen: str = ""
    odds: int = 0
    only: Sequence[str] = ()
    phase: str = ""
    serves: bool = False


@cache
def features_of(engine: str | None) -> list[Feature]:
    return [Feature(**feature) for feature in section("features").get(engine or "", [])]


def from_features(failure: Failure, release: Release) -> Iterator[Offer]:
    owners = ["python", failure.engine]
    if failure.facts.value("ktransformers"):
        owners.append("ktransformers")
    for owner in dict.fromkeys(owners):
        for feature in features_of(owner):
            yield from _offers(feature, failure, release)
    if failure.engine is None:
        yield from _for_any_engine(failure)


def _for_any_engine(failure: Failure) -> Iterator[Offer]:
    """What the two most used engines offer. A feature that both have is one offer, in both spellings."""
    found: dict[tuple[str, int], dict[str, Offer]] = {}
    for engine in ("vllm", "sglang"):
        release = Release(engine, failure.facts, ())
        offers = [
            ((feature.name, at), offer)
            for feature in features_of(engine)
            for at, offer in enumerate(_offers(feature, failure, release))
        ]
        for key, offer in sorted(offers, key=lambda pair: pair[1].rank):
            found.setdefault(key, {})[ENGINE_NAMES[engine]] = offer
    for by_engine in found.values():
        offer = max(by_engine.values(), key=lambda offer: offer.rank)
        if len({one.action for one in by_engine.values()}) > 1:
            offer.action = " ".join(f"In {name}: {one.action}" for name, one in by_engine.items())
            offer.settings = {
                name: value for one in by_engine.values() for name, value in one.settings.items()
            }
        else:
            offer.action = f"{' or '.join(by_engine)} only: {offer.action}"
        offer.labelled = True
        offer.rank += _FOR_BOTH * (len(by_engine) - 1)
        yield offer


def _offers(feature: Feature, failure: Failure, release: Release) -> Iterator[Offer]:
    if failure.category not in (feature.only or _DISCOUNT) or _shown(feature.unless, failure):
        return
    if not re.search(feature.when, failure.message) or feature.phase not in ("", failure.phase):
        return
    rank, reason = _sign(feature, failure)
    used = _in_use(feature, failure)
    basis: Basis = "feature"
    unseen = bool(feature.needs or feature.chosen) and not used
    if (used is False and (not rank or "set" not in feature.switches[0])) or (unseen and feature.when):
        return
    by_default = _conditions(feature) == ["tp_size"]
    opted = isinstance(used, Fact) and was_chosen(used) and not by_default
    usual = failure.category in (feature.only or RUN_TIME) and _may_be_avoided(failure)
    usual &= not (feature.serves and failure.phase == "startup")
    suspected = feature.when or usual or (opted and failure.category in (feature.only or OPTED_OUT_OF))
    doubt = _SEVERAL_GPUS_UNSEEN if by_default else _UNSEEN
    odds = feature.odds - doubt * unseen if suspected else 0
    if rank:
        rank = max(rank - (0 if feature.only else _DISCOUNT[failure.category]), odds) + 2 * bool(used)
    else:
        rank = odds
        reason = _WORDS if feature.when else _NO_SIGN[unseen]
        basis = "launch" if opted else basis
    for switch in feature.switches:
        if rank >= Rank.FAINT and (offer := _offer(feature, switch, failure, release)):
            offer.basis, offer.rank = "packages" if "install" in switch else basis, rank
            offer.notes.insert(0, reason)
            yield offer
            rank -= _SECOND_SWITCH


def _may_be_avoided(failure: Failure) -> bool:
    """Whether to turn off what is on by default may help. It does not where code refuses on purpose."""
    if failure.category != "code-defect":
        return True
    if failure.engine is None or (
        failure.origin and failure.origin.type in ("ValueError", "NotImplementedError")
    ):
        return False
    if failure.stack and pattern("building").match(failure.stack[0].function):
        return False
    return not failure.stack or any(
        pattern("model_code").search(frame.file or "") for frame in failure.stack[:4]
    )


def _conditions(feature: Feature) -> list[str]:
    return [need.partition("=")[0] for need in feature.needs]


def _shown(conditions: Sequence[str], failure: Failure) -> Fact | None:
    """The fact that meets one of the conditions: `NAME` is on, or `NAME=PATTERN` matches."""
    for name, _, wanted in (condition.partition("=") for condition in conditions):
        if (fact := failure.facts.get(name)) and re.search(wanted or _ON, shown(fact.value), re.IGNORECASE):
            return next(
                (one for one in failure.facts.sources() if one.name == name and was_chosen(one)), fact
            )
    return None


def _in_use(feature: Feature, failure: Failure) -> Fact | bool | None:
    """What shows it on, False where the launch shows it off, and None where nothing tells."""
    facts = failure.facts
    if fact := _shown(feature.needs, failure):
        return fact
    choices = (str(fact.value) for fact in facts.sources() if feature.chosen and fact.name == "chosen")
    if any(re.search(feature.chosen, choice, re.IGNORECASE) for choice in choices):
        return True
    names = _conditions(feature)
    if names == ["tp_size"] and not facts.get("tp_size") and any(e.process.rank for e in failure.events):
        return True
    options = [name for name in names if not name.startswith("env.")]  # A variable may be set out of sight.
    return False if any(map(facts.get, names)) or (options and launch_is_whole(facts)) else None


def _sign(feature: Feature, failure: Failure) -> tuple[float, str]:
    """How near the feature is to the failure, and what shows it."""
    if not feature.sign:
        return 0, ""
    sign = re.compile(feature.sign, re.IGNORECASE)
    if failure.kernel and sign.search(failure.kernel[:300]):
        return Rank.NAMED, "The kernel belongs to it."
    if sign.search("\n".join(failure.message.split("\n", 2)[:2])[:600]):
        return Rank.NAMED - 2, _WORDS
    # A GPU fault surfaces at some later call, so its stack is a weaker sign.
    top = Rank.INNERMOST - 8 * (failure.category == "gpu-fault")
    for depth, (function, place) in enumerate(failure.calls):
        if sign.search(place):
            where = "" if function.startswith("??") else f", in {function}"
            return max(top - _PER_FRAME * depth, _OUTERMOST), f"The stack runs through it{where}."
    if sign.search(failure.beside):
        return Rank.SIGN + 8, "A line beside the error points to it."
    if any("experimental" in str(h.value).lower() and sign.search(str(h.value)) for h in failure.hints):
        return _OUTERMOST + 6, "The log calls it experimental."
    return 0, ""


def _offer(feature: Feature, switch: dict[str, Any], failure: Failure, release: Release) -> Offer | None:
    if "releases" in switch and not release.may_be(switch["releases"]):
        return None
    if "needs" in switch and not _shown(switch["needs"], failure):
        return None
    if "install" in switch:
        return to_pinned(switch["install"], failure, release, 0) if release.told else None
    settings, drops = dict(switch.get("set", {})), switch.get("unset", [])
    action = switch.get("do", "").replace("{package}", _culprit(failure))
    if found := feature.when and re.search(feature.when, failure.message):
        settings = {name: int(found[1]) if value == "\\1" else value for name, value in settings.items()}
        action = found.expand(action)
    removals = in_effect(drops, failure.facts)
    # An engine also prints the values that it chose itself.
    given = {fact.name for fact in failure.facts.sources() if was_chosen(fact)}
    removals = (
        [name for name in removals if name in given]
        or [n for n in removals if n in feature.needs]
        or removals
    )
    dropped = outermost(removals)
    if len(dropped) > 2:
        dropped = [n for n in dict.fromkeys((*feature.needs, *drops)) if in_effect([n], failure.facts)][:2]
    elif drops and not dropped:  # The launch is not shown.
        dropped = [
            n
            for n in (*_conditions(feature), *drops)
            if not release.index or release.having(n) & release.bits
        ][:1]
    if not (action := action or release.spelling.action(settings, dropped)):
        return None
    action += f", to {switch.get('to') or f'run without {feature.name}'}."
    offer = Offer(
        action, "feature", 0, cost=switch.get("cost"), settings=settings, drops=drops, removals=removals
    )
    if not fit_to_release(offer, release):
        return None
    check_launch(offer, failure.facts)
    return None if offer.already_set else offer


def _culprit(failure: Failure) -> str:
    package = failure.raised_in
    return f"`{distribution_of(package)}`" if package else "the failing package"
