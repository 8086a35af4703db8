"""A report that is safe to publish."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from crashlens.model.incident import Incident
from crashlens.model.report import Difference, ExcerptLine, Report
from crashlens.redact import Redactor

# Fields whose values are our own words. Every other string is redacted, also those added later.
_OURS = frozenset(
    {"tool_version", "outcome", "signature", "title", "category", "phase", "confidence", "status", "verdict",
     "result", "role", "fingerprint", "form", "component", "engine"}
)  # fmt: skip
_HOSTS = ("host", "hosts")
_LINKS = ("source", "sources")
_SETTING = "setting:"  # opens a field's name where the text is a fact's value
_MOST_LEARNT = 6_000_000  # characters of log lines


def redactor_for(incident: Incident) -> Redactor:
    """One that knows the names and secrets which the input gives away outside the lines a report quotes."""
    links = [link for event in incident.events for link in event.chain()]
    hosts = [*(link.process.host for link in links), *(file.process.host for file in incident.files)]
    redactor = Redactor(dict.fromkeys(hosts))
    for fact in incident.facts:
        if isinstance(fact.value, str):
            redactor.learn_setting(fact.name, fact.value)
    texts = [
        *(fact.source.raw for fact in incident.facts if fact.source),
        *(link.message or link.text for link in links),
        *(frame.file for link in links for frame in link.frames if frame.file),
        *(line.raw for _, line in incident.prose),
        *(line.raw for link in links for line in link.lines),
    ]
    room = _MOST_LEARNT
    for text in dict.fromkeys(texts):
        redactor.learn(text)
        if (room := room - len(text)) < 0:
            break
    return redactor


def redact_report(report: Report, redactor: Redactor | None = None) -> Report:
    """A copy with private values replaced. Pass `redactor_for(incident)` where the incident is at hand."""
    redactor = redactor or Redactor()

    def learn(field: str, text: str) -> str:
        if field in _HOSTS:
            redactor.learn_host(text)
        elif field.startswith(_SETTING):
            redactor.learn_setting(field.removeprefix(_SETTING), text)
        elif field not in _LINKS:
            redactor.learn(text)
        return text

    def replace(field: str, text: str) -> str:
        if field in _HOSTS:
            return redactor.host(text)
        if field.startswith(_SETTING):
            return redactor.setting(field.removeprefix(_SETTING), text)
        if field in _LINKS:
            return redactor.link(text)
        return redactor.command(text) if field == "command" else redactor.text(text)

    _rewrite(report, "", learn)
    redacted: Report = _rewrite(report, "", replace)
    redacted.redacted = (report.redacted or 0) + redactor.count
    return redacted


def _rewrite(value: Any, field: str, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, str):
        return value if field in _OURS else change(field, value)
    if isinstance(value, BaseModel):
        fields = (
            dict.fromkeys(("value", "baseline"), _SETTING + value.name)
            if isinstance(value, Difference)
            else {}
        )
        return value.model_copy(
            update={name: _rewrite(part, fields.get(name, name), change) for name, part in value}
        )
    if isinstance(value, dict):
        return {
            k: _rewrite(v, f"{_SETTING}version.{k}" if field == "versions" else field, change)
            for k, v in value.items()
        }
    if isinstance(value, list) and value:
        if isinstance(value[0], ExcerptLine):  # One line can tell what the next holds.
            texts = change(field, "\n".join(line.text.replace("\n", " ") for line in value)).split("\n")
            return [ExcerptLine(line=line.line, text=text) for line, text in zip(value, texts, strict=True)]
        return [_rewrite(part, field, change) for part in value]
    return value
