"""Puts an offer in the spelling of the release that ran, or finds that the release lacks it."""

import re
from functools import reduce
from operator import and_

from crashlens.advice.offers import FLAG, Offer
from crashlens.advice.releases import Release
from crashlens.model.facts import Value
from crashlens.parsers.facts import canonical

_VARIABLE = re.compile(r"\b[A-Z]{2,}_[A-Z0-9_]+\b")


def settings_in(text: str) -> dict[str, str]:
    """The flags and variables that a text names, each with its setting's name."""
    flags = {flag: canonical(re.sub("^--no-", "", flag)) for flag in FLAG.findall(text)}
    return flags | {variable: f"env.{variable}" for variable in _VARIABLE.findall(text)}


def fit_to_release(offer: Offer, release: Release) -> bool:
    """False where the release has no such setting under any name."""
    if release.index is None:
        return True
    if offer.settings:
        return all(_respell(offer, name, value, release) for name, value in list(offer.settings.items()))
    # Advice in words is about the first setting that it names. One to drop is in the launch, so it exists.
    first = next((name for name in settings_in(offer.action).values() if release.knows(name)), None)
    return first is None or bool(offer.removals) or _respell(offer, first, None, release)


def _respell(offer: Offer, name: str, value: Value, release: Release) -> bool:
    spelling = release.spelling
    forms = [
        (names, reduce(and_, (release.having(one, value) for one in names)))
        for names in spelling.names_of(name)
    ]
    if not release.knows(name) and len(forms) == 1:
        return True
    forms = [(names, bits) for names, bits in forms if bits & release.bits]
    if not forms:
        return False
    names, bits = next((form for form in forms if not release.bits & ~form[1]), forms[0])

    def words(names: list[str]) -> str:
        return " ".join(spelling.label(one) if value is None else spelling.words(one, value) for one in names)

    if names != [name]:
        old, new = words([name]), words(names)
        if old not in offer.action:  # The value stands elsewhere in the sentence.
            old, new = spelling.label(name), " and ".join(map(spelling.label, names))
        offer.action = offer.action.replace(old, new, 1)
        if offer.settings.pop(name, None) is not None:
            offer.settings |= dict.fromkeys(names, value)
    if release.bits & ~bits:
        engine = release.name
        others = [(other, having) for other, having in forms if having & release.bits & ~bits]
        offer.action += "".join(f" {engine} {release.since(b)} calls it {words(n)}." for n, b in others)
        if not others:
            offer.notes.append(f"{engine} has it {release.since(bits)}.")
        # A variable that the release does not read cannot stop the launch.
        offer.computable &= name.startswith("env.") and not others
    return True
