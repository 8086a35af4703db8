"""The names and values of facts: one name for all spellings of a setting, and which are secret."""

from functools import lru_cache

from crashlens.engines import recognition, section
from crashlens.model.facts import Value
from crashlens.support.text import deferred

_SETTINGS: dict[str, str] = {
    spelling: name
    for own in section("spellings").values()
    for name, spellings in own.items()
    for spelling in spellings
}
_PACKAGES = {
    "pytorch": "torch",
    "flashinfer-python": "flashinfer",
    **{alias: own.engine for own in recognition() for alias in own.aliases},
    "sglang-kernel": "sgl-kernel",
    "nvidia-nccl-cu11": "nccl",
    "nvidia-nccl-cu12": "nccl",
    "nvidia-nccl-cu13": "nccl",
    "deepep": "deep-ep",
    "deepgemm": "deep-gemm",
    "mooncake-transfer-engine": "mooncake",
}
# A `token` ends the name of a credential (`hf_token`), and stands inside that of a limit (`max_token_len`).
_SECRET = deferred(
    r"secret|passw|passphrase|credential|api_?key|access_?key|private_?key|authorization|cookie"
    r"|(?:^|[_.])(?:(?<!per_)(?<!eos_)(?<!bos_)(?<!pad_)token|key|pwd|pass|auth|pat|dsn)_?\d*$"
    r"|(?:hf|gh|api|auth|access)_?tokens?$"
)
_NUMBER = deferred(r"-?(?:0|[1-9]\d{0,17})(\.\d{1,20})?([eE][-+]?\d{1,2})?")
_CONSTANTS: dict[str, Value] = {
    "True": True, "true": True, "False": False, "false": False, "None": None, "null": None,
}  # fmt: skip
MAX_VALUE = 600  # characters
# The facts that are no setting, variable or version.
DESCRIPTIONS = (
    "engine", "ktransformers", "command", "replay", "hint", "chosen", "place", "credential", "gpu",
    "gpu_count", "cpu", "cpu_flags", "numa_nodes", "numa_nodes_without_cpus",
)  # fmt: skip


@lru_cache(maxsize=8192)
def canonical(name: str) -> str:
    """The one name of a fact: `--tensor-parallel-size`, `tp` and `tp_size` all give `tp_size`."""
    if name.startswith("env."):
        return name
    if name.startswith("version."):
        package = name[8:].lower().replace("_", "-").replace(" ", "-")
        return "version." + _PACKAGES.get(package, package)
    plain = name.lstrip("-").replace("-", "_")
    return _SETTINGS.get(plain, plain)


@lru_cache(maxsize=8192)
def is_secret(name: str) -> bool:
    return _SECRET.search(name.lower().replace("-", "_")) is not None


def typed(text: str) -> Value:
    """The number, truth value or null that a text spells; else the text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number.lastindex else int(text)
    return harmless(text)


def harmless(text: str) -> str:
    """A value cut to size, without a credential that its name did not give away."""
    return without_secrets(text[: 2 * MAX_VALUE])[:MAX_VALUE]


def without_secrets(text: str) -> str:
    # The redactor is slow to start, and few values can hold a secret at all.
    if len(text) < 12 or not _MAY_HOLD_SECRET.search(text):
        return text
    from crashlens.redact import Redactor

    return Redactor().secrets(text)


_MAY_HOLD_SECRET = deferred(
    r"://[^/]*@|\?\w+=|\b(?:hf_|sk-|gh[a-z]_|github_pat|nvapi-|AKIA|eyJ|Bearer )"
    r"|(?:[Kk]ey|KEY|[Tt]oken|TOKEN|[Ss]ecret|SECRET|[Pp]assword|PASSWORD)[\"']?[=:]"
)
