"""How an engine spells its settings: the `options` section of its file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from crashlens.engines import section
from crashlens.model.facts import Value
from crashlens.parsers.facts.index import shown


@dataclass(frozen=True, slots=True)
class Spelling:
    """docs/advice.md describes the fields."""

    separator: str = ""  # empty: no flag is known but those in `flags`
    flags: dict[str, str] = field(default_factory=dict)
    negates: bool = False
    nests: bool = False
    file: str = ""
    renamed: list[list[str]] = field(default_factory=list)
    assumed_from: str = "0"
    patched_from: str = "9999"

    def flag(self, name: str) -> str | None:
        """The option that carries a setting. None where only a file can."""
        if name in self.flags:
            return self.flags[name]
        if not self.separator or ("." in name and not self.nests):
            return None
        return "--" + name.partition(".")[0].replace("_", self.separator)

    def names_of(self, name: str) -> list[list[str]]:
        """The setting, and what other releases have in its place."""
        others = next((group for group in self.renamed if name in group), [])
        return [[name], *(other.split() for other in others if other != name)]

    def label(self, name: str) -> str:
        """A setting as its user knows it."""
        flag = self.flag(name)
        if name.startswith("env.") or flag is None:
            return name.removeprefix("env.")
        return f"{name.partition('.')[2]} in {flag}" if "." in name and name not in self.flags else flag

    def words(self, name: str, value: Value) -> str:
        """A setting and its value as its user would type them."""
        flag = self.flag(name)
        if name.startswith("env."):
            return f"{name[4:]}={int(value) if isinstance(value, bool) else shown(value)}"
        if flag is None:
            return f"{name}: {shown(value)}"
        if "." in name and name not in self.flags:
            nested: object = value
            for key in reversed(name.split(".")[1:]):
                nested = {key: nested}
            return f"{flag} '{json.dumps(nested)}'"
        if isinstance(value, bool):
            return flag if value else f"--no-{flag[2:]}"
        return f"{flag} {shown(value)}"

    def action(self, settings: Mapping[str, Value], removals: Iterable[str] = ()) -> str:
        """A change in words, without a full stop."""
        parts = []
        if dropped := [self.label(name) for name in removals]:
            parts.append(f"drop {' and '.join(dropped)}")
        if settings:
            words = " ".join(self.words(name, value) for name, value in settings.items())
            verb = "add" if words.startswith("--") and isinstance([*settings.values()][0], bool) else "set"
            in_file = self.file and not all(name.startswith("env.") or self.flag(name) for name in settings)
            parts.append(f"{verb} {words}" + (f" in {self.file}" if in_file else ""))
        text = ", and ".join(parts)
        return text[:1].upper() + text[1:]


@cache
def spelling_of(engine: str | None) -> Spelling:
    return Spelling(**section("options").get(engine or "", {}))
