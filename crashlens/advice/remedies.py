"""Chooses the catalog's remedies that suit the engine, and computes their values."""

import re
from collections import Counter

from crashlens.advice.failure import Failure
from crashlens.advice.offers import (
    FLAG,
    LOWERS,
    RAISES,
    Offer,
    Rank,
    as_given,
    cited,
    in_effect,
    is_number,
    launch_is_whole,
)
from crashlens.advice.release_index import INDEXED
from crashlens.catalog.schema import Remedy, Scaled, Signature
from crashlens.engines import ENGINE_NAMES
from crashlens.parsers.facts import canonical
from crashlens.parsers.facts.index import FactIndex, shown
from crashlens.parsers.facts.page import GUESSED

_ONE_BY_DEFAULT = ("tp_size", "dp_size", "pp_size", "ep_size", "nnodes")
_FOREIGN_FLAG = re.compile(r"--(?!kt-)[a-z]")


def from_signatures(failure: Failure) -> list[Offer]:
    """The winner's first. Where two signatures name one change, the more specific one speaks."""
    offers: list[Offer] = []
    earlier: set[object] = set()
    for signature in failure.signatures:
        if offers and signature.category == "gpu-oom" != failure.category:
            continue  # The winner has shown that it is not the GPU's memory that ran out.
        named = {flag for offer in offers for flag in FLAG.findall(offer.action)}
        fresh = [
            one
            for one in signature.workarounds
            if earlier.isdisjoint(_identities(one)) and not _restates(one, named)
        ]
        fitted = [(remedy, offer) for remedy in fresh if (offer := _fit(signature, remedy, failure))]
        earlier.update(key for remedy, _ in fitted for key in _identities(remedy))
        offers += [offer for _, offer in fitted if not offer.labelled]
        offers += _by_turns([(remedy, offer) for remedy, offer in fitted if offer.labelled])
    for before, offer in zip(offers, offers[1:], strict=False):  # The catalog's own order stands.
        offer.rank = min(offer.rank, before.rank - (Rank.STEP if before.rank <= Rank.GENERAL else 0))
    return offers


def _by_turns(fitted: list[tuple[Remedy, Offer]]) -> list[Offer]:
    """Where the engine is unknown, the most used ones take turns, and the others join them later."""
    seen = Counter[tuple[str, ...]]()
    turns = []
    for remedy, offer in fitted:
        engines = tuple(remedy.engines)
        seen[engines] += 1
        turns.append((seen[engines] + 2 * set(engines).isdisjoint(INDEXED), offer))
    return [offer for _, offer in sorted(turns, key=lambda turn: turn[0])]


def _rank(signature: Signature, remedy: Remedy) -> float:
    """A bare time-out or an illegal address has many causes, so what helped once says little."""
    bare = (
        signature.role in ("detection", "symptom") and not signature.refines and len(signature.requires) == 1
    )
    if bare and remedy.status != "confirmed":
        return Rank.GENERAL
    return Rank.LIKELY if remedy.status == "untested" else Rank.KNOWN


def _restates(remedy: Remedy, named: set[str]) -> bool:
    """General advice in words, which opens with a flag that a more specific remedy has dealt with."""
    first = FLAG.search(remedy.action)
    return bool(first and first[0] in named and not (remedy.set or remedy.unset))


def _identities(remedy: Remedy) -> tuple[object, ...]:
    change = (*sorted(map(canonical, remedy.set)), "without", *sorted(map(canonical, remedy.unset)))
    return (remedy.action, change) if remedy.set or remedy.unset else (remedy.action,)


def _fit(signature: Signature, remedy: Remedy, failure: Failure) -> Offer | None:
    facts, engine, engines = failure.facts, failure.engine, _engines(signature, remedy)
    if remedy.frame and not any(re.search(remedy.frame, (frame.file or "")[:500]) for frame in failure.stack):
        return None
    offer = Offer(
        remedy.action, "signature", _rank(signature, remedy), remedy.status, remedy.source, remedy.cost
    )
    offer.signature = signature.id
    if engine and engine not in ENGINE_NAMES and signature.component in engines:
        # A server that we do not know has this engine's own bug, so it is likely a fork of it.
        offer.labelled = True
        offer.action = f"In {ENGINE_NAMES.get(signature.component, signature.component)}: {offer.action}"
    elif engines and engine:
        if not _suits(engines, remedy, failure):
            return None
    elif engines and signature.component not in engines:
        offer.labelled = True
        offer.action = f"{' or '.join(ENGINE_NAMES.get(name, name) for name in engines)} only: {offer.action}"
    _compute(offer, remedy, facts)
    offer.drops = [canonical(name) for name in remedy.unset]
    offer.removals = in_effect(offer.drops, facts)
    if remedy.status != "ineffective" and not (remedy.set or remedy.unset):
        offer.notes += _present_values(remedy.action, facts)
    return offer


def _engines(signature: Signature, remedy: Remedy) -> list[str]:
    """A flag in an engine's own signature is that engine's, even where the remedy does not say so."""
    has_flags = any(not name.startswith(("env.", "version.")) for name in (*remedy.set, *remedy.unset))
    if remedy.engines or not has_flags or signature.component not in ENGINE_NAMES:
        return remedy.engines
    return ["ktransformers", "sglang"] if signature.component == "ktransformers" else [signature.component]


def _suits(engines: list[str], remedy: Remedy, failure: Failure) -> bool:
    if failure.engine in engines:
        return True
    # Inside SGLang, KTransformers has the `--kt-` flags, but none of its old server's.
    inside = "ktransformers" in engines and failure.facts.value("ktransformers")
    return bool(inside) and not _FOREIGN_FLAG.search(remedy.action)


def _compute(offer: Offer, remedy: Remedy, facts: FactIndex) -> None:
    words = []
    for name, wanted in remedy.set.items():
        if not isinstance(wanted, Scaled):
            offer.settings[canonical(name)] = wanted
            continue
        relative = canonical(wanted.fact) == canonical(name)
        base = _base(wanted.fact, facts)
        if base is None:
            offer.computable = False
            if relative and wanted.times < 1:
                offer.action = offer.action.replace(" to {value}", f" by {1 - wanted.times:.0%}", 1)
            words.append(f"{wanted.times:g} x {'its present value' if relative else wanted.fact}")
            continue
        product = base * wanted.times
        whole = isinstance(base, int) and (product >= 2 or isinstance(wanted.times, int))
        value = offer.settings[canonical(name)] = int(product) if whole else round(product, 2)
        words.append(shown(value))
        if not relative:
            offer.notes.append(f"That is {wanted.times:g} x {wanted.fact} {base}.")
        elif " to {value}" in offer.action and len(remedy.set) == 1:
            offer.action = offer.action.replace(" to {value}", f" from {base} to {{value}}", 1)
        else:
            offer.notes.append(f"It is {base} now.")
    constants = [shown(value) for value in offer.settings.values()]
    offer.action = offer.action.replace("{value}", next(iter(words or constants), "a suitable value"))


def _base(name: str, facts: FactIndex) -> int | float | None:
    fact = facts.get(name)
    value = None if fact is None else as_given(fact, facts)
    if (
        value is None
        and canonical(name) in _ONE_BY_DEFAULT
        and launch_is_whole(facts)
        and not facts.get(name)
    ):
        return 1
    return value if is_number(value) and value > 0 else None


def _present_values(action: str, facts: FactIndex) -> list[str]:
    """Advice to lower a flag is easier to follow beside the value in effect."""
    if not (LOWERS.search(action) or RAISES.search(action)):
        return []
    named = (facts.get(flag) for flag in FLAG.findall(action))
    numbers = [cited(fact) for fact in named if fact and fact.weight > GUESSED and is_number(fact.value)]
    return [f"Now {' and '.join(numbers)}."] if numbers else []
