"""Sets the versions in use beside those that a failure is known in, and fixed in."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from crashlens.catalog.schema import Remedy, Signature, Versions
from crashlens.diagnose.environment import ENGINE_NAMES
from crashlens.diagnose.settings import FactIndex
from crashlens.model.report import Note

if TYPE_CHECKING:
    from packaging.version import Version

_UPGRADE = re.compile(r"(?i)\b(?:upgrade|update|or (?:later|newer))\b")


@dataclass(slots=True)
class Releases:
    notes: list[Note] = field(default_factory=list)
    past_fix: bool = False
    passed: dict[str, str] = field(default_factory=dict)  # a fixed release, and the later one in use

    def outgrown_by(self, remedy: Remedy) -> str | None:
        """Why advice to upgrade is of no use here."""
        for fixed, running in self.passed.items():
            if fixed in remedy.action and _UPGRADE.search(remedy.action):
                return f"You already run {running}, and it did not prevent this."
        return None


def compare_releases(signatures: list[Signature], facts: FactIndex) -> Releases:
    releases = Releases()
    engine = facts.value("engine")
    for signature in signatures:
        standings = []
        for known in signature.versions:
            is_engine = known.package in ENGINE_NAMES and not facts.value(known.package)
            if is_engine and engine and engine != known.package:
                continue  # SGLang installs vLLM, but vLLM's fix is not for it.
            standings.append(_compare(known, facts, releases))
        if signature is signatures[0]:
            releases.past_fix = "past" in standings and "affected" not in standings
    return releases


def _compare(known: Versions, facts: FactIndex, releases: Releases) -> str:
    package = ENGINE_NAMES.get(known.package, known.package)
    fact = facts.get(f"version.{known.package}")
    claim = f"Fixed in {package} {known.fixed}" if known.fixed else f"Known in {package} {known.affected}"
    if not (known.fixed or known.affected):
        return "unknown"
    if fact is None or not fact.value:
        releases.notes.append(Note(text=f"{claim}; your version is not shown."))
        return "unknown"
    running = str(fact.value)
    standing = _standing(known, running)
    remark = {
        "past": ", so this may be another fault or a regression",
        "outside": ", which is not known to be affected",
    }.get(standing, "")
    releases.notes.append(Note(text=f"{claim}; you run {running}{remark}.", file=fact.file, line=fact.line))
    if standing == "past" and known.fixed:
        releases.passed[known.fixed] = running
    return standing


def _standing(known: Versions, running: str) -> str:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    version, fixed = _parsed(running), _parsed(known.fixed)
    # A build from a checkout without tags calls itself 0.1.devN, whatever its age.
    if version is None or (version.is_devrelease and version.release in ((0, 1), (0, 0, 0))):
        return "unknown"
    try:
        inside = SpecifierSet(known.affected or "").contains(version, prereleases=True)
    except InvalidSpecifier:
        return "unknown"
    if fixed is not None and version >= fixed:
        return "past"
    return "affected" if inside else "outside"


def _parsed(text: str | None) -> "Version | None":
    from packaging.version import InvalidVersion, Version

    try:
        return Version(text.partition("+")[0]) if text else None
    except InvalidVersion:
        return None
