"""Sets the versions in use beside those that a failure is known in, and fixed in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from packaging.version import Version

from crashlens.advice.offers import Offer, Rank
from crashlens.advice.release_index import FORK
from crashlens.advice.releases import Release, parsed, span, specifiers
from crashlens.catalog.schema import Signature, Versions
from crashlens.engines import ENGINE_NAMES
from crashlens.model.facts import Fact
from crashlens.model.report import Note
from crashlens.parsers.facts.index import FactIndex

_UPGRADE = re.compile(r"(?i)\b(?:upgrade|update|or (?:later|newer))\b")
_UPGRADE_TO = re.compile(r"Upgrade to (\S+) (\d{1,4}(?:\.\d{1,4})+(?:\.post\d)?) or (?:later|newer)")
_REMARKS = {
    "past": ", so this may be another fault or a regression",
    "outside": ", which is not known to be affected",
}


@dataclass(slots=True)
class Fixes:
    notes: list[Note] = field(default_factory=list)
    past_fix: bool = False
    passed: dict[str, str] = field(default_factory=dict)  # a fixed release, and the later one in use
    ahead: list[Versions] = field(default_factory=list)  # the winner's fixes that may not be installed

    def upgrades(self, offers: list[Offer]) -> list[Offer]:
        """Advice to install a fix, where no remedy names its release."""
        return [
            Offer(
                f"Upgrade to {ENGINE_NAMES.get(fix.package, fix.package)} {fix.fixed} or later.",
                "signature", Rank.KNOWN, "reported", fix.source,
            )
            for fix in self.ahead
            if not any(str(fix.fixed) in offer.action for offer in offers)
        ]  # fmt: skip

    def outgrown_by(self, action: str, release: Release) -> str | None:
        """Why advice to upgrade is of no use here."""
        named = _UPGRADE_TO.match(action)
        if (
            named
            and named[1] == release.name
            and release.versions
            and release.versions[0] >= Version(named[2])
        ):
            return f"You already run {span(release.versions)}, and it did not prevent this."
        for fixed, running in self.passed.items():
            if fixed in action and _UPGRADE.search(action):
                return f"You already run {running}, and it did not prevent this."
        return None


def compare_fixes(signatures: Sequence[Signature], facts: FactIndex, release: Release) -> Fixes:
    fixes = Fixes()
    for signature in signatures:
        standings = [
            (known, _standing(known, _running(known, facts, release)))
            for known in signature.versions
            if (known.fixed or known.affected) and _concerns(known.package, facts)
        ]
        # A fault can come back. The range that holds the version in use is the one to speak of.
        standings = [pair for pair in standings if pair[1] == "affected"] or standings
        for known, standing in standings:
            fact = facts.get(f"version.{known.package}")
            running = _running(known, facts, release)
            if running and not (fact and parsed(fact.value)):
                fact, words = None, f"the frames fit {span(running)}"
            else:
                words = f"you run {fact.value}" if fact else "your version is not shown"
            fixes.notes.append(_note(known, standing, words, fact))
            if standing == "past" and known.fixed:
                fixes.passed[known.fixed] = str(fact.value) if fact else span(running)
                fixes.past_fix |= signature is signatures[0]
            elif known.fixed and standing != "outside" and signature is signatures[0]:
                fixes.ahead.append(known)
    return fixes


def _concerns(package: str, facts: FactIndex) -> bool:
    """SGLang installs vLLM, but a fix in vLLM is not for it."""
    if package == "ktransformers" and facts.value("ktransformers"):
        return True
    return package not in ENGINE_NAMES or facts.value("engine") in (None, package)


def _running(known: Versions, facts: FactIndex, release: Release) -> list[Version]:
    if known.package == "sglang" and release.engine == FORK:  # Its numbers are not SGLang's.
        return []
    stated = parsed(facts.value(f"version.{known.package}"))
    return [stated] if stated else release.versions if known.package == release.engine else []


def _note(known: Versions, standing: str, running: str, fact: Fact | None) -> Note:
    package = ENGINE_NAMES.get(known.package, known.package)
    single = re.fullmatch(r"==([\w.]+)", known.affected or "")
    if single and not known.fixed:  # One report's version says nothing of the others.
        text = f"Seen in {package} {single[1]}" + (
            ", which you run." if standing == "affected" else f"; {running}."
        )
    else:
        claim = f"Fixed in {package} {known.fixed}" if known.fixed else f"Known in {package} {known.affected}"
        text = f"{claim}; {running}{_REMARKS.get(standing, '')}."
    return Note(text=text, file=fact.file if fact else None, line=fact.line if fact else None)


def _standing(known: Versions, running: list[Version]) -> str:
    """`past`, `affected` or `outside` where that holds for every version that may be running."""
    try:
        affected, fixed = specifiers(known.affected or ""), parsed(known.fixed)
    except ValueError:
        return "unknown"
    standings = set()
    for version in running:
        leads_up = fixed is not None and version.release == fixed.release  # `<1.2` leaves out 1.2rc1
        inside = leads_up or affected.contains(version, prereleases=True)
        standings.add("past" if fixed and version >= fixed else "affected" if inside else "outside")
    return standings.pop() if len(standings) == 1 else "unknown"
