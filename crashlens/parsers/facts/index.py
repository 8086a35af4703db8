"""The facts that hold for one run, by name."""

from collections.abc import Iterable, Iterator

from crashlens.model.facts import Fact, Value
from crashlens.parsers.facts.names import canonical

# PyTorch reads either. They stay two facts, since a command must name the one that is really set.
_RENAMED = {
    "env.PYTORCH_CUDA_ALLOC_CONF": "env.PYTORCH_ALLOC_CONF",
    "env.PYTORCH_ALLOC_CONF": "env.PYTORCH_CUDA_ALLOC_CONF",
}


class FactIndex:
    """Of several facts with one name, the heaviest holds, and of those the first."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._given = list(facts)
        self._facts: dict[str, Fact] = {}
        for fact in self._given:
            name = canonical(fact.name)
            held = self._facts.get(name)
            if held is None or fact.weight > held.weight:
                self._facts[name] = fact if name == fact.name else fact._replace(name=name)

    def get(self, name: str) -> Fact | None:
        """The fact, under any spelling of its name."""
        name = canonical(name)
        return self._facts.get(name) or self._facts.get(_RENAMED.get(name, ""))

    def value(self, name: str) -> Value:
        """The fact's value; None also where it is not shown."""
        fact = self.get(name)
        return None if fact is None else fact.value

    def sources(self) -> list[Fact]:
        """Every fact, those that another overrides included."""
        return self._given

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._facts.values())

    def __len__(self) -> int:
        return len(self._facts)


def shown(value: Value) -> str:
    """A value as a config file spells it."""
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


def same(one: Value, other: Value) -> bool:
    """Whether two spellings mean one value: `1`, `"1"`, `1.0` and `true`; `bfloat16` and `torch.bfloat16`."""
    return _meaning(one) == _meaning(other)


def _meaning(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    text = value.lower().removeprefix("torch.").rstrip("/")
    if text in ("true", "false"):
        return text == "true"
    try:
        return float(text) if text.lstrip("-")[:1].isdigit() else text
    except ValueError:
        return text


def options_in(value: Value) -> dict[str, str]:
    """The parts of a value such as `expandable_segments:True,max_split_size_mb:128`, in lower case."""
    parts = (
        [part.strip().partition(":") for part in value.lower().split(",")] if isinstance(value, str) else []
    )
    if not all(key.isidentifier() and setting.isalnum() or setting[:2] == "0." for key, _, setting in parts):
        return {}
    return {key: setting for key, _, setting in parts}
