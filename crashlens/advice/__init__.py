"""Gives the workarounds for one failure, best first, and the launch command with the best one applied."""

from dataclasses import dataclass, field

from crashlens.advice.command import rewrite
from crashlens.advice.conflicts import conflict_of
from crashlens.advice.failure import Failure
from crashlens.advice.features import from_features
from crashlens.advice.fitting import fit_to_release, settings_in
from crashlens.advice.fixes import compare_fixes
from crashlens.advice.launch import RUN_TIME, from_launch, spread
from crashlens.advice.mismatch import mismatch_in
from crashlens.advice.offers import Offer, Rank, check_launch
from crashlens.advice.packages import from_packages
from crashlens.advice.program import from_program
from crashlens.advice.refusals import refused_options
from crashlens.advice.releases import Release, fitting_releases
from crashlens.advice.remedies import from_signatures
from crashlens.advice.restart import judge_restart
from crashlens.advice.upgrades import from_releases, last_resort
from crashlens.model.report import Note, Restart, Workaround
from crashlens.support.text import deferred

__all__ = ["Advice", "Failure", "advise", "fitting_releases", "mismatch_in"]

_MOST_DERIVED = 8
_OUTSIDE = ("model", "configuration", "communication")  # Where the catalog knows why, no release is to blame.
_KEY = deferred(r"(?:Set|Lower) (\w+(?=: )|\w+_config\.\w+)")  # of an options file
_PACKAGE = deferred(r"(?:(?:Install|[Uu]pgrade) (?:the )?['`]?)([a-z][\w-]+)[`=<>]")
_NEW_RELEASE = deferred(
    r"(?i)\b(?:upgrade|go back) (?:to )?`?(?:a release|\d|the engine|vllm|sglang|tensorrt|ktrans)"
    r"|\binstall '?(?:vllm|sglang)"
)
_ABSENT = deferred(r"No module named '\w+'|is not installed")


@dataclass(slots=True)
class Advice:
    workarounds: list[Workaround] = field(default_factory=list)
    restart: Restart = field(default_factory=Restart)
    command: str | None = None  # the launch command with the best workaround applied
    notes: list[Note] = field(default_factory=list)
    past_fix: bool = False  # the version in use should no longer have the winner's fault
    no_bug: bool = False  # the installation or the launch is at fault, so there is nothing to report


def advise(failure: Failure) -> Advice:
    facts = failure.facts
    release = Release(failure.engine, facts, failure.events)
    fixes = compare_fixes(failure.signatures, facts, release)
    known = [offer for offer in from_signatures(failure) if fit_to_release(offer, release)]
    known += fixes.upgrades(known)
    for offer in known:
        check_launch(offer, facts)
        if offer.useful and (fix := fixes.outgrown_by(offer.action, release)):
            offer.already_set = True
            offer.notes.append(fix)
    offers = [
        offer for offer in _merge(known, _derive(failure, release, known)) if not _only_waits(offer, failure)
    ]
    for offer in offers:
        if offer.useful and failure.catalog and (conflict := conflict_of(offer, facts, failure.catalog)):
            offer.risky = conflict.likely
            offer.notes.append(conflict.warning)
    offers.sort(key=lambda offer: (offer.status == "ineffective", offer.already_set, offer.risky))
    command = _best_command(offers, failure)
    if failure.category not in _OUTSIDE or not any(one.useful and one.rank >= Rank.LIKELY for one in known):
        _add_last_resort(offers, last_resort(failure, release))
    if release.is_newer and offers:
        fixes.notes.append(
            Note(text=f"Options are those of {release}, the newest release that crashlens knows.")
        )
    # Code that raises a ValueError about an option refuses it on purpose.
    certain = Rank.NAMED if failure.origin and failure.origin.type == "ValueError" else Rank.MISMATCH
    return Advice(
        workarounds=[offer.workaround() for offer in offers],
        restart=judge_restart(list(failure.signatures), failure.category, failure.phase, failure.outcome),
        command=command,
        notes=fixes.notes,
        past_fix=fixes.past_fix,
        no_bug=any(o.basis in ("packages", "program") and o.rank >= certain for o in offers),
    )


def _derive(failure: Failure, release: Release, known: list[Offer]) -> list[Offer]:
    """What follows from the incident itself. Guesses are left out where something better is at hand."""
    if refused := list(refused_options(failure, release)):  # The parser stopped it before any feature ran.
        return refused
    sources = (from_program, from_packages, from_releases, from_features, from_launch)
    derived = [offer for source in sources for offer in source(failure, release)]
    spread(derived)
    explained = any(o.useful and o.rank >= Rank.LIKELY and o.basis != "feature" for o in (*known, *derived))
    explained |= failure.phase == "shutdown"  # No guess is worth a slower server.
    floors = {"launch": Rank.RISKY, "feature": Rank.SIGN, "packages": Rank.SIGN} if explained else {}
    derived = [offer for offer in derived if offer.rank >= floors.get(offer.basis, Rank.FAINT)]
    return sorted(derived, key=lambda offer: -offer.rank)[:_MOST_DERIVED]


def _merge(known: list[Offer], derived: list[Offer]) -> list[Offer]:
    """Best first, and one offer for each setting. The catalog's has a source, so it speaks for both."""
    kept = list(known)
    for offer in derived:
        rival = next((other for other in kept if _clash(offer, other)), None)
        if rival is None:
            kept.append(offer)
        elif rival.useful:
            if offer.rank >= Rank.MISMATCH and offer.basis != "program" and offer.change and not rival.change:
                # It has worked out the value that the catalog only describes.
                rival.action, rival.settings, rival.notes = offer.action, offer.settings, []
            rival.rank = max(rival.rank, offer.rank)
    return sorted(kept, key=lambda offer: -offer.rank)


def _add_last_resort(offers: list[Offer], resort: Offer | None) -> None:
    """Another release comes after what the failure points to, and after the two best guesses."""
    useful = [offer for offer in offers if offer.useful]
    if resort and not any(one.basis == "program" or _NEW_RELEASE.search(one.action) for one in useful):
        offers.insert(max(min(2, len(useful)), sum(offer.rank >= Rank.SIGN for offer in useful)), resort)


def _clash(one: Offer, other: Offer) -> bool:
    return not _subjects(one).isdisjoint(_subjects(other))


def _subjects(offer: Offer) -> set[str]:
    """The settings that an offer is about, or the package."""
    worded = {*settings_in(offer.action).values(), *_KEY.findall(offer.action)}
    if offer.basis != "program":  # Its advice to install a package seldom says which version.
        worded.update(_PACKAGE.findall(offer.action)[:1])
    return {*offer.settings, *offer.drops, *offer.removals} or worded


def _only_waits(offer: Offer, failure: Failure) -> bool:
    names = _subjects(offer) if failure.stuck and offer.status == "untested" else ()
    return bool(names) and all("timeout" in name.lower() for name in names)


def _best_command(offers: list[Offer], failure: Failure) -> str | None:
    useful = [offer for offer in offers if offer.useful and not offer.risky]
    starting = failure.phase == "startup" or failure.category not in RUN_TIME
    # The catalog's best may stand in for advice that is only quoted.
    ours = next((offer for offer in useful if offer.basis != "program"), None)
    for offer in useful:
        # Where the best takes more than a flag, a guess or a special case is no stand-in for it.
        doubtful = offer.status == "untested" or offer.action.startswith(("If ", "For ", "On "))
        # A launch that never came up would most likely fail again with a mere guess applied.
        guess = offer.basis != "signature" and offer.rank < Rank.SIGN and starting
        best = offer is useful[0] or (offer is ours and offer.basis == "signature")
        # A command cannot install a package, but it can drop the option that wants it.
        best |= bool(offer.removals and offer.rank > Rank.SIGN and _ABSENT.search(failure.message[:300]))
        if offer.change is None or (doubtful and not best):
            continue
        command = None if guess else rewrite(offer.change, failure.facts)
        if command is not None and offer is not offers[0]:
            offer.notes.append("This is the one applied in the command.")
        return command
    return None
