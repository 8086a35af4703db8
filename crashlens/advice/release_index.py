"""Reads the index of what each release of an engine holds. scripts/index_releases.py writes it.

A set of releases is an int with one bit for each.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from operator import or_
from pathlib import Path

from packaging.version import Version

from crashlens.model.events import Frame

FOLDER = Path(__file__).with_name("index")
INDEXED = ("sglang", "vllm")
FORK = "sglang-kt"  # KTransformers' SGLang, with release numbers of its own
# Of the others it holds requirements, and options where the archives have code: TensorRT-LLM's have none.
PINNED = (*INDEXED, FORK, "tensorrt-llm", "ktransformers")
_SHARDS = 128  # A traceback needs the functions of a few files only.


def engine_in(distribution: str) -> str:
    return "sglang" if distribution == FORK else distribution


def shard_of(path: str) -> str:
    return f"code/{zlib.crc32(path.encode()) % _SHARDS}"


@cache
def _stored(engine: str) -> zipfile.ZipFile:
    # In memory, since forked workers would share an open file's position.
    return zipfile.ZipFile(io.BytesIO((FOLDER / f"{engine}.zip").read_bytes()))


@cache
def _table(engine: str, name: str) -> dict[str, dict[str, int]]:
    stored = _stored(engine)
    return json.loads(stored.read(name)) if name in stored.namelist() else {}


@lru_cache(maxsize=4096)
def _spans(engine: str, path: str, function: str) -> list[tuple[range, int]]:
    spans = []
    for listing, releases in _table(engine, shard_of(path)).get(path, {}).items():
        words = listing.split() if function in listing else []
        for at in (at for at in range(0, len(words), 3) if words[at] == function):
            start = sum(map(int, words[1 : at + 2 : 3]))
            spans.append((range(start, start + int(words[at + 2]) + 1), releases))
    return spans


class ReleaseIndex:
    def __init__(self, distribution: str) -> None:
        self.distribution, self.engine = distribution, engine_in(distribution)
        numbered = {Version(name): 1 << at for at, name in enumerate(_table(distribution, "releases"))}
        self.bits = dict(sorted(numbered.items()))
        self.all = union(numbered.values())
        # The last folder of the engine's name is the package: /sgl-workspace/sglang/python/sglang/srt/...
        self._inside = re.compile(rf"(?:.*/)?({self.engine}/.+\.py)")

    def versions(self, releases: int) -> list[Version]:
        """Oldest first."""
        return [version for version, bit in self.bits.items() if bit & releases]

    def values(self, table: str, name: str) -> dict[str, int]:
        """The releases in which a name has each value.

        The tables: options (value: `switch` or `value`), choices and defaults of options, members of config
        objects, variables, requirements (value: the specifier), their contemporaries (value: the version
        that pip chose a week before the release) and architectures.
        """
        return _table(self.distribution, table).get(name, {})

    def having(self, table: str, name: str) -> int:
        return union(self.values(table, name).values())

    def names(self, table: str) -> Iterator[str]:
        return iter(_table(self.distribution, table))

    def path_of(self, frame: Frame) -> str | None:
        """The frame's file inside the engine's package, if any release has such a file."""
        found = self._inside.fullmatch((frame.file or "")[-300:].replace("\\", "/"))
        return found[1] if found and self.having_file(found[1]) else None

    def having_file(self, path: str) -> int:
        return self.having(shard_of(path), path)

    def spans(self, path: str, function: str) -> list[tuple[range, int]]:
        """The lines that functions or classes of this name take up, each with its releases."""
        return _spans(self.distribution, path, function.rpartition(".")[2])


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


releases_of = cache(ReleaseIndex)


def index_of(engine: str | None, among: tuple[str, ...] = INDEXED) -> ReleaseIndex | None:
    return releases_of(engine) if engine in among else None
