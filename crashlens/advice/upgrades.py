"""Advice to run another release of the engine, where the index gives a reason."""

from collections.abc import Iterator

from packaging.version import Version

from crashlens.advice.failure import Failure
from crashlens.advice.launch import RUN_TIME
from crashlens.advice.offers import Offer, Rank
from crashlens.advice.release_index import index_of
from crashlens.advice.releases import CLOSELY_TOLD, Release
from crashlens.support.text import deferred

_ARCHITECTURE = deferred(r"\b[A-Z]\w+(?:For[A-Z]\w+|Model)\b")
_UNSUPPORTED = deferred(
    r"(?i)not (?:a )?(?:supported|registered)|no \w+ (?:implementation|registered)|unsupported"
)
_MAY_REGRESS = (*RUN_TIME, "environment", "model", "communication", "configuration", "unknown")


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
    """Many a failure is a regression, or is mended soon. A patch seldom brings one, so its series is left."""
    # Not for KTransformers' old server: most of its releases were never published as packages.
    index = release.index or index_of(release.engine, ("tensorrt-llm",))
    running = [release.stated] if release.stated else release.versions
    if not (index and 0 < len(running) <= CLOSELY_TOLD) or failure.category not in _MAY_REGRESS:
        return None
    if running[0].major > max(index.bits).major + 1:  # Someone wrote 3.0 for 0.3.0.
        return None
    patched_from = Version(release.spelling.patched_from)

    def series(version: Version) -> tuple[int, ...]:
        return (*version.release, 0)[: 2 if version >= patched_from else 3]

    finals = [version for version in index.bits if not version.is_prerelease]
    before = [version for version in finals if series(version) < series(running[0])]
    after = [version for version in finals if version > running[-1]]
    patches = [version for version in after if series(version) == series(running[-1])]
    if running[0].is_prerelease:  # A nightly build, or one of TensorRT-LLM's weekly candidates.
        before = [one for one in (index.bits if running[0] in index.bits else finals) if one < running[0]]
    ways = [f"if it began with an upgrade, go back to {version}" for version in before[-1:]]
    ways += [f"upgrade to {version} or later" for version in patches[-1:] or after[:1]]
    action = f"Run another {release.name} release: {'; if not, '.join(ways)}."
    return (
        Offer(action, "packages", Rank.RISKY, notes=["Nothing shows that the release is at fault."])
        if ways
        else None
    )
