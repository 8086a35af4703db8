"""Advice for an option that the engine's parser refused."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import reduce
from operator import and_

from packaging.version import Version

from crashlens.advice.failure import Failure
from crashlens.advice.launch import is_everyday
from crashlens.advice.offers import FLAG, Offer, Rank, in_effect
from crashlens.advice.release_index import FORK, releases_of
from crashlens.advice.releases import Release, span
from crashlens.parsers.facts import canonical
from crashlens.parsers.facts.arguments import was_chosen
from crashlens.support.text import deferred

_REFUSED = deferred(
    r"unrecognized arguments: (.*)|(?:ambiguous option|No such option|(?:invalid|unknown) argument): (--\S+)"
    r"|error: (--\S+) was removed"
)
_INVALID = deferred(r'argument "?(--[\w-]+)(?:":|[^:]{0,60}: (?:invalid|expected|Value ))')
_CHOICE = deferred(r": '?([\w.-]{1,40})'? \(choo?se from ([^)]*)")
_ONE_DASH = deferred(r"(?<!\S)-[a-z]{2,20}(?:-[a-z\d]{1,20}){1,8}")


def refused_options(failure: Failure, release: Release) -> Iterator[Offer]:
    """Each option is dropped, or given in the release's own spelling."""
    if failure.category != "configuration" or (failure.origin and failure.origin.quoted):
        return
    yield from _refused_value(failure, release)
    if not (refused := _REFUSED.search(failure.message)):
        return
    if slip := _ONE_DASH.search(refused[0]):
        yield Offer(f"Write {slip[0]} with two dashes: -{slip[0]}.", "program", Rank.ADVISED)
    flags = FLAG.findall(refused[refused.lastindex or 0])[:5]
    names = [canonical(re.sub("^--no-", "", flag)) for flag in flags]
    if len(flags) == 1 and (offer := _replacement(flags[0], names[0], failure, release)):
        yield offer
    elif "--kt-" in refused[0]:
        yield from _for_ktransformers(FLAG.findall(refused[0]))
    elif refused[3]:
        yield Offer(
            f'The program says: "{failure.errors[0].text.partition("error: ")[2][:300]}"',
            "program",
            Rank.ADVISED,
        )
    elif flags:
        offer = Offer(
            f"Drop {' and '.join(flags)}, which {release} does not take.",
            "program",
            Rank.ADVISED,
            removals=names,
        )
        if meant := _one_word_apart(flags[0], release):
            offer.action += f" If you meant {meant}, use that."
        offer.notes = [
            f"{flag} exists {release.since(bits)}."
            for flag, name in zip(flags, names, strict=True)
            if (bits := release.having(name))
        ]
        yield offer
        having = release.index.versions(release.having(names[0])) if release.index else []
        if having and having[0] > min(release.versions, default=Version(release.spelling.assumed_from)):
            action = f"Or else upgrade to {release.name} {having[0]} or later, the first release that has it."
            yield Offer(action, "packages", Rank.LIKELY)


def _refused_value(failure: Failure, release: Release) -> Iterator[Offer]:
    invalid, choice = _INVALID.search(failure.message), _CHOICE.search(failure.message)
    given = (fact.name for fact in failure.facts if choice and fact.value == choice[1] and was_chosen(fact))
    if not (name := canonical(invalid[1]) if invalid else next(given, None)):
        return
    as_json = "be converted to <function" in failure.message
    wanted = "its value as JSON" if as_json else "a value that the error allows"
    flag = invalid[1] if invalid else release.spelling.label(name)
    action = f"Give {flag} {wanted}, or drop it to get the default."
    offer = Offer(action, "program", Rank.ADVISED)
    offer.removals = [] if is_everyday(name) else in_effect([name], failure.facts)
    if choice and (near := get_close_matches(choice[1], re.findall(r"[\w.-]+", choice[2]), 1, 0.8)):
        offer.action += f" The nearest is {near[0]}."
    yield offer
    if choice:
        yield Offer(f"If {choice[1]} is no slip, upgrade to a release that has it.", "packages", Rank.LIKELY)


def _for_ktransformers(flags: list[str]) -> Iterator[Offer]:
    """Its options are the point of such a launch: it needs the fork of SGLang that has them."""
    index = releases_of(FORK)
    if having := reduce(and_, (index.having("options", flag) for flag in flags), index.all):
        action = f"Install sglang-kt {span(index.versions(having))}, KTransformers' fork, in place of sglang."
        yield Offer(action, "packages", Rank.ADVISED, notes=["Those releases take the refused options."])


def _replacement(flag: str, name: str, failure: Failure, release: Release) -> Offer | None:
    if release.index is None:
        return None
    value = failure.facts.value(name)
    # The refusal itself rules out the releases that have the option.
    possible = release.bits & ~release.index.having("options", flag) or release.bits
    others = release.spelling.names_of(name)[1:]
    if "_" in flag and release.spelling.separator == "-":
        others.insert(0, [name])
    if not release.having(name):  # a slip of the pen
        taken = [
            one for one in release.index.names("options") if release.index.having("options", one) & possible
        ]
        others = [
            [canonical(near)]
            for near in get_close_matches(flag, taken, 1, 0.9)
            if not near.startswith("--no-")
        ]
    for names in others:
        if all(release.having(one) & possible for one in names):
            words = " ".join(release.spelling.label(one) for one in names)
            offer = Offer(f"Replace {flag} with {words}.", "program", Rank.ADVISED, removals=[name])
            offer.settings = dict.fromkeys(names, value)
            offer.computable = value is not None and not any(possible & ~release.having(one) for one in names)
            return offer
    return None


def _one_word_apart(flag: str, release: Release) -> str | None:
    """`--fp8-gemm-backend`, for `--fp8-gemm-runner-backend`"""
    words = set(flag[2:].split("-"))
    near = [
        option
        for option in (release.index.names("options") if release.index else ())
        if len(odd := words ^ set(option[2:].split("-"))) == 1 and len(words - odd) > 2 and odd != {"no"}
        if release.having(canonical(option)) & release.bits
    ]
    return near[0] if len(near) == 1 else None
