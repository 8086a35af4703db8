"""Advice to run another release of the engine, where the index gives a reason."""

from collections.abc import Iterator

from crashlens.advice.failure import Failure
from crashlens.advice.launch import RUN_TIME
from crashlens.advice.offers import Offer, Rank
from crashlens.advice.release_index import index_of
from crashlens.advice.releases import Release
from crashlens.support.text import deferred

_ARCHITECTURE = deferred(r"\b[A-Z]\w+(?:For[A-Z]\w+|Model)\b")
_UNSUPPORTED = deferred(
    r"(?i)not (?:a )?(?:supported|registered)|no \w+ (?:implementation|registered)|unsupported"
)
_MAY_REGRESS = ("environment", "model")
_CLOSELY_TOLD = 3  # releases


def from_releases(failure: Failure, release: Release) -> Iterator[Offer]:
    text = failure.message[:300]
    if not (release.index and _UNSUPPORTED.search(text) and (named := _ARCHITECTURE.search(text))):
        return
    having = release.index.having("architectures", named[0])
    if having and release.bits & ~having:
        versions = release.index.versions(having)
        gone = release.told and release.versions[0] > versions[-1]
        action = (
            f"Go back to {release.name} {versions[-1]}, the last"
            if gone
            else f"Upgrade to {release.name} {versions[0]} or later, the first"
        )
        yield Offer(f"{action} release that has {named[0]}.", "packages", Rank.KNOWN + 1)


def last_resort(failure: Failure, release: Release) -> Offer | None:
    """A later patch of the release, or else the release before it: many a failure is a regression."""
    # Not for KTransformers' old server: most of its releases were never published as packages.
    index = release.index or index_of(release.engine, ("tensorrt-llm",))
    running = release.versions or list(filter(None, [release.stated]))
    if not (index and running) or failure.category not in (*RUN_TIME, *_MAY_REGRESS):
        return None
    engine, first, last = release.name, running[0], running[-1]
    finals = [version for version in index.bits if not version.is_prerelease]
    if patches := [version for version in finals if version > last and version.release == last.release]:
        note = "It is a later patch of your release."
        return Offer(f"Upgrade to {engine} {patches[-1]}.", "packages", Rank.RISKY, notes=[note])
    earlier = [version for version in finals if version < (release.stated or first)]
    if not earlier or (not release.stated and len(running) > _CLOSELY_TOLD):
        return None
    action = f"If it began with an upgrade, go back to {engine} {earlier[-1]}, the release before."
    return Offer(action, "packages", Rank.RISKY)
