"""Facts: things that were so."""

from typing import NamedTuple

from crashlens.model.documents import Line

Value = str | int | float | bool | None


class Fact(NamedTuple):
    """One setting or property. docs/signatures.md lists the names."""

    name: str  # "engine", "tp_size", "cuda_graph_config.enable_padding", "env.NCCL_DEBUG", "version.vllm"
    value: Value
    file: str
    line: int | None
    # Which of two values holds: 3 what the engine or a tool printed, 2 a command or config, 1 a guess.
    weight: int = 2
    source: Line | None = None
