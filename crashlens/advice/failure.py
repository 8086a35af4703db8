"""What advice is given from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crashlens.advice.mismatch import package_of
from crashlens.advice.offers import FLAG
from crashlens.advice.release_index import INDEXED, index_of
from crashlens.catalog.schema import Signature
from crashlens.catalog.store import Catalog
from crashlens.engines import ENGINE_NAMES, engine_of_package, section
from crashlens.model.events import Event, Frame, Kind
from crashlens.model.facts import Fact
from crashlens.model.report import Category, Outcome, Phase
from crashlens.parsers.facts.index import FactIndex

_LONGEST_MESSAGE = 3000
_DEEPEST = 40
_LINES_BESIDE = 8
_SAYING = (Kind.ERROR, Kind.ABORT, Kind.EXCEPTION)


@dataclass(frozen=True, kw_only=True)
class Failure:
    facts: FactIndex
    category: Category
    phase: Phase | None
    outcome: Outcome
    signatures: Sequence[Signature] = ()  # the winner, then those that it refines
    catalog: Catalog | None = None  # searched for the failures that a remedy can cause
    origin: Event | None = None  # the link of its chain that is quoted
    detection: Event | None = None  # where it was noticed, if that is another place
    frames: Sequence[Frame] = ()  # the origin's stack, or where a hang is stuck; innermost first
    kernel: str | None = None
    events: Sequence[Event] = ()  # all of the run's
    stuck: bool = False  # dumps show a deadlock, so waiting longer is no cure

    @cached_property
    def errors(self) -> list[Event]:
        """The origin, the rest of its chain from the inside out, and the detection."""
        if self.origin is None:
            return []
        chain = next((top for top in self.events if top.cause and self.origin in top.chain()), self.origin)
        return list(dict.fromkeys([self.origin, *[*chain.chain()][::-1], *filter(None, [self.detection])]))

    @cached_property
    def message(self) -> str:
        """What the origin says."""
        return (self.origin.message or self.origin.text)[:_LONGEST_MESSAGE] if self.origin else ""

    @cached_property
    def stack(self) -> list[Frame]:
        """The frames that tell features apart, innermost first: PyTorch's dispatch is in every stack."""
        frames = (*self.frames, *(frame for error in self.errors for frame in error.frames))
        telling = {frame[:3]: frame for frame in frames if not _is_dispatch(frame)}
        return list(telling.values())[:_DEEPEST]

    @cached_property
    def calls(self) -> list[tuple[str, str]]:
        """Each frame's function, and `FILE in FUNCTION: CODE`. An import runs whatever is switched on."""
        return [
            (frame.function, f"{_ending(frame.file or '')} in {frame.function}: {frame.code or ''}"[:400])
            for frame in self.stack
            if frame.function != "<module>"
        ]

    @cached_property
    def raised_in(self) -> str | None:
        """The package of the innermost frame or, without frames, of the exception's class."""
        if self.stack:
            return package_of(self.stack[0].file)
        return package_of(self.origin.type.replace(".", "/")) if self.origin else None

    @cached_property
    def beside(self) -> str:
        """What else was said at the failure: the rest of its chain, errors just above, an abridged stack."""
        if (origin := self.origin) is None:
            return ""
        near = range((origin.line or 0) - _LINES_BESIDE, (origin.line or 0) + 3)
        above = (e for e in self.events if e.kind in _SAYING and e.file == origin.file and e.line in near)
        places = (f for f in self.facts.sources() if f.name == "place" and f.file == origin.file)
        return "\n".join(
            [
                *(
                    (error.message or error.text)[:400]
                    for error in (*self.errors, *above)
                    if not error.quoted
                ),
                *(str(place.value) for place in places if place.line in near),
            ]
        )

    @cached_property
    def hints(self) -> list[Fact]:
        """The lines of the log that read like advice or a caution."""
        return [fact for fact in self.facts.sources() if fact.name == "hint"]

    @cached_property
    def engine(self) -> str | None:
        """An excerpt often does not name its engine. Its signature, paths or variables then tell."""
        if stated := self.facts.value("engine"):
            return str(stated)
        paths = [frame.file for frame in self.stack] + [word for word in self.message.split() if "/" in word]
        signs = [
            engine_of_package(self.raised_in or ""),
            *(signature.component for signature in self.signatures),
            *(engine_of_package(package_of(path) or "") for path in paths),
            *(engine for engine in ENGINE_NAMES if self._names(engine)),
        ]
        return next((sign for sign in signs if sign in ENGINE_NAMES), None) or self._by_options()

    def _by_options(self) -> str | None:
        """The one engine that has the options which the input shows."""
        flags = {f"--{fact.name.replace('_', '-')}" for fact in self.facts if "_" in fact.name}
        named = FLAG.findall(self.message[:600])  # One in the error itself is enough.
        had = {
            index.engine: sum(bool(index.having("options", flag)) for flag in (*flags, *named, *named))
            for index in map(index_of, INDEXED if flags or named else ())
            if index
        }
        leads = had and max(had.values()) - min(had.values()) > 1
        return max(had, key=had.__getitem__) if leads else None

    def _names(self, engine: str) -> bool:
        own = section("processes").get(engine, {}).get("variables", ())
        starts = (f"version.{engine}", *(f"env.{start}" for start in own))
        return any(fact.name.startswith(starts) for fact in self.facts) or any(s in self.message for s in own)


def _ending(path: str) -> str:
    """Without the folders that a user named, perhaps after a feature."""
    return "/".join(path.split("-packages/")[-1].split("/")[-5:])


def _is_dispatch(frame: Frame) -> bool:
    places = ("torch/nn/modules/", "torch/_ops.py", "torch/utils/_", "contextlib.py", "importlib", "asyncio/")
    return any(place in (frame.file or "") for place in places)
