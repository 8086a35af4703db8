"""Tells which release ran, and which settings it has."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from packaging.version import InvalidVersion, Version

from crashlens.advice.release_index import FORK, PINNED, ReleaseIndex, index_of, releases_of, union
from crashlens.advice.spelling import spelling_of
from crashlens.engines import ENGINE_NAMES
from crashlens.model.events import Event, Frame
from crashlens.model.facts import Value
from crashlens.parsers.facts.index import FactIndex

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

CLOSELY_TOLD = 3  # releases
_MOST_FRAMES = 150
_ENOUGH_FRAMES = 3
_NEWEST = Version("9999")


class Release:
    """The releases of an engine that the failed server may be."""

    def __init__(self, engine: str | None, facts: FactIndex, events: Sequence[Event]) -> None:
        self.engine, self.spelling, self.index = engine, spelling_of(engine), index_of(engine)
        self.stated = parsed(facts.value(f"version.{engine}"))
        self.bits = self.told = 0  # `told`: by the version or the frames, and not merely assumed
        if engine == "sglang" and facts.value("ktransformers"):
            self._try_fork(facts)
        self.name = ENGINE_NAMES.get(self.engine or "", FORK if self.engine == FORK else "the engine")
        if index := self.index:
            fitting = fit(index, frames_in(events), _ENOUGH_FRAMES)
            near = _around(index, self.stated) if self.stated else 0
            self.bits = self.told = near & fitting or near or fitting
            if not self.told:
                self._assume(index, facts, fit(index, frames_in(events)))

    def _try_fork(self, facts: FactIndex) -> None:
        """KTransformers runs in SGLang or in its own fork, which a version or an option gives away."""
        fork = releases_of(FORK)
        options = (fact.name for fact in facts if fact.name.startswith("kt_"))
        if self.stated in fork.bits or any(
            self.having(o, None, fork) and not self.having(o) for o in options
        ):
            stated = (self.stated, parsed(facts.value("version.ktransformers")))  # They are numbered alike.
            self.engine, self.index = FORK, fork
            self.stated = next((version for version in stated if version in fork.bits), None)

    def _assume(self, index: ReleaseIndex, facts: FactIndex, fitting: int) -> None:
        """Any release that is still in use, and has what the launch sets."""
        oldest = Version(self.spelling.assumed_from)
        self.bits = union(bit for version, bit in index.bits.items() if version >= oldest)
        shown = (self.having(fact.name) for fact in facts if not fact.name.startswith(("env.", "version.")))
        for bits in (fitting, *shown):
            self.bits = self.bits & bits or self.bits

    @property
    def versions(self) -> list[Version]:
        """Oldest first; empty where nothing tells."""
        return self.index.versions(self.told) if self.index else []

    @property
    def is_newer(self) -> bool:
        """Than any in the index."""
        return bool(self.index and self.stated and self.stated > max(self.index.bits))

    def __str__(self) -> str:
        return f"{self.name} {span(self.versions) if self.told else self.stated or ''}".strip()

    def _told_in(self, index: ReleaseIndex) -> int:
        """Also for an engine of which only the requirements are indexed."""
        return self.told or (_around(index, self.stated) if self.stated else 0)

    def pin(self, name: str) -> tuple[str | None, str]:
        """The name under which it requires a distribution, and the versions that it allows, if known."""
        if index := index_of(self.engine, PINNED):
            told = self._told_in(index)
            for spelled in (name, f"{name}-python", name.replace("sgl-", "sglang-")):
                asked = index.values("requirements", spelled)
                if pins := [pin for pin, bits in asked.items() if bits & (told or self.bits or index.all)]:
                    return spelled, pins[0] if told and not told & ~asked[pins[0]] else ""
        return None, ""

    def contemporary(self, name: str) -> str | None:
        """The version of a distribution that pip chose for it a week before it came out."""
        index = index_of(self.engine, PINNED)
        told = self._told_in(index) if index else 0
        if not (index and 0 < told.bit_count() <= CLOSELY_TOLD):
            return None
        newest = index.bits[index.versions(told)[-1]]
        return next(
            (one for one, bits in index.values("contemporaries", name).items() if bits & newest), None
        )

    def may_be(self, specifier: str) -> bool:
        """Judged by the newest release that it may be."""
        newest = self.index.versions(self.bits)[-1] if self.index else self.stated or _NEWEST
        return specifiers(specifier).contains(newest, True)

    def knows(self, name: str) -> bool:
        """Whether a setting is the engine's, in any release, and not a library's or a plugin's."""
        return bool(
            self.having(name) or (self.engine == FORK and self.having(name, None, index_of("sglang")))
        )

    def having(self, name: str, value: Value = None, index: ReleaseIndex | None = None) -> int:
        """The releases that take a setting. None do for a name that the index has never seen."""
        if not (index := index or self.index):
            return 0
        if name.startswith("env."):
            return index.having("variables", name[4:])
        flag = self.spelling.flag(name) or ""
        if "." in name:
            return index.having("options", flag) & index.having("members", name.rpartition(".")[2])
        if value is False and self.spelling.negates:
            return index.having("options", f"--no-{flag[2:]}")
        choices = index.values("choices", flag) if isinstance(value, str) else {}
        return index.having("options", flag) & ~(union(choices.values()) & ~choices.get(str(value), 0))

    def since(self, bits: int) -> str:
        """Which releases these are, to follow a verb: `from 0.5.14`."""
        assert self.index
        versions, known = self.index.versions(bits), list(self.index.bits)
        if versions[-1] == known[-1]:
            return f"from {versions[0]}"
        return (
            f"up to {versions[-1]}"
            if versions[0] < Version(self.spelling.assumed_from)
            else f"from {span(versions)}"
        )


def span(versions: list[Version]) -> str:
    return str(versions[0]) if len(versions) == 1 else f"{versions[0]} to {versions[-1]}"


def _around(index: ReleaseIndex, version: Version) -> int:
    """The release itself, or the two that a build lies between."""
    if version in index.bits:
        return index.bits[version]
    known = list(index.bits)
    at = bisect(known, version)
    return union(index.bits[near] for near in known[max(at - 1, 0) : at + 1])


def fitting_releases(facts: FactIndex, events: Sequence[Event]) -> list[str]:
    """The releases that fit the frames' files, lines and functions; of those, the stated one if any."""
    index = index_of(str(facts.value("engine"))) if any(frames_in(events)) else None
    if index is None:
        return []
    fitting = fit(index, frames_in(events))
    running = parsed(facts.value(f"version.{index.engine}"))
    stated = index.bits.get(running, 0) if running else 0
    return [str(version) for version in index.versions(stated & fitting or fitting)]


def frames_in(events: Sequence[Event]) -> Iterable[Frame]:
    return (frame for event in events for link in event.chain() for frame in link.all_frames())


def fit(index: ReleaseIndex, frames: Iterable[Frame], least: int = 1) -> int:
    places = dict.fromkeys(frame[:3] for frame in frames if index.engine in (frame.file or ""))
    holding = Counter[int]()
    for function, file, line in islice(places, _MOST_FRAMES):
        path = index.path_of(Frame(function, file))
        if path and line and not function.endswith(">"):  # not <module> or <lambda>
            holding[union(bits for lines, bits in index.spans(path, function) if line in lines)] += 1
    scores = {bit: sum(n for bits, n in holding.items() if bits & bit) for bit in index.bits.values()}
    best = max(scores.values())
    if best < least or best * 2 <= holding.total():
        return 0
    nearest = union(bit for bit, score in scores.items() if score == best)
    pairs = list(pairwise(index.bits.values()))
    earlier = union(before for before, after in pairs if after & nearest)
    if best < holding.total():  # A build between two releases fits none wholly, and may be on either side.
        return earlier | nearest | union(after for before, after in pairs if before & nearest)
    # A checkout may hold the next release's code and still bear the last one's number.
    return nearest if any("-packages" in str(file) for _, file, _ in places) else earlier | nearest


def specifiers(text: str) -> "SpecifierSet":
    """Raises ValueError where the text is none."""
    from packaging.specifiers import SpecifierSet  # It is slow to import, and most advice needs none.

    return SpecifierSet(text)


def parsed(text: object) -> Version | None:
    try:
        version = Version(re.split(r"\+|-(?!rc|dev|post)", str(text))[0])  # An image adds `-cu130`.
    except InvalidVersion:
        return None
    # A build from a checkout without tags calls itself 0.1.devN, whatever its age.
    return None if version.is_devrelease and version.release in ((0, 1), (0, 0, 0)) else version
