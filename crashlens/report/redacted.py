"""A report that is safe to publish."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from crashlens.model.report import Difference, ExcerptLine, Report
from crashlens.redact import Redactor

# Fields whose values are our own words. Every other string is redacted, also those added later.
_OURS = frozenset(
    {"tool_version", "outcome", "signature", "title", "category", "phase", "confidence", "status", "verdict",
     "result", "role", "fingerprint", "form", "component", "engine"}
)  # fmt: skip


def redact_report(report: Report, redactor: Redactor | None = None) -> Report:
    """A copy with private values replaced. Pass a `redactor` that has seen more of the input, if any has."""
    redactor = redactor or Redactor()

    def learn(field: str, text: str) -> str:
        if field in ("host", "hosts"):
            redactor.learn_host(text)
        elif field not in ("source", "sources"):
            redactor.learn(text)
        return text

    def replace(field: str, text: str) -> str:
        if field in ("host", "hosts"):
            return redactor.host(text)
        if field in ("source", "sources"):
            return redactor.link(text)
        if field == "versions" and not any(mark in text for mark in "/@ "):
            return redactor.secrets(text)
        return redactor.command(text) if field == "command" else redactor.text(text)

    _rewrite(report, "", learn)
    before = redactor.count
    redacted: Report = _rewrite(report, "", replace)
    redacted.redacted = (report.redacted or 0) + redactor.count - before
    return redacted


def _rewrite(value: Any, field: str, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, str):
        return value if field in _OURS else change(field, value)
    if isinstance(value, Difference):
        return _difference(value, change)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _rewrite(part, name, change) for name, part in value})
    if isinstance(value, dict):
        return {key: _rewrite(part, field, change) for key, part in value.items()}
    if isinstance(value, list) and value:
        if isinstance(value[0], ExcerptLine):  # One line can tell what the next holds.
            texts = change(field, "\n".join(line.text.replace("\n", " ") for line in value)).split("\n")
            return [ExcerptLine(line=line.line, text=text) for line, text in zip(value, texts, strict=True)]
        return [_rewrite(part, field, change) for part in value]
    return value


def _difference(difference: Difference, change: Callable[[str, str], str]) -> Difference:
    """Only a setting's name tells whether its value is a secret, a host or a version."""
    name = difference.name

    def setting(value: str | None) -> str | None:
        if value is None:
            return None
        if name.startswith("version."):
            return change("versions", value)
        key = name.rpartition(".")[2]
        quote = "'" if '"' in value else '"'
        changed = change("value", f"{key}={quote}{value}{quote}")
        return changed.partition("=")[2].removeprefix(quote).removesuffix(quote)

    update = {"value": setting(difference.value), "baseline": setting(difference.baseline)}
    return difference.model_copy(update=update | {"file": _rewrite(difference.file, "file", change)})
