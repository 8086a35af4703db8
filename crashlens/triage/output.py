"""Takes results as they come, and writes them or their summary."""

import sys
from collections.abc import Iterable, Iterator
from typing import IO, Any

from crashlens.model.errors import InputError
from crashlens.redact import Redactor
from crashlens.triage.case import Issue
from crashlens.triage.digest import Digest, Finding
from crashlens.triage.render import data
from crashlens.triage.summary import summarise
from crashlens.triage.work import Result

_MOST_HELD = 10_000
_NO_ISSUE = Issue()


def require_readable(results: Iterable[Result], names: list[str]) -> Iterator[Result]:
    """Hold back errors until some case has been read, and raise InputError if none ever is."""
    results = iter(results)
    held = []
    for result in results:
        held.append(result)
        if result.error is None or len(held) == _MOST_HELD:
            yield from held
            yield from results
            return
    if not held:
        raise InputError(f"{', '.join(names)}: no cases")
    more = f" ({len(held) - 1} more could not be read either)" if len(held) > 1 else ""
    raise InputError(f"{held[0].error}{more}")


class Collector:
    """Keeps a digest of each case, or for JSON lines nothing at all."""

    def __init__(self, form: str, file: IO[str], *, redact: bool) -> None:
        self.errors = 0
        self._form = form
        self._file = file
        self._digests: list[Digest] = []
        # Workers redact each report. Names get one redactor, so that two hosts' logs keep two names.
        self._redactor = Redactor() if redact else None
        self._replaced = 0

    def add(self, result: Result) -> None:
        self.errors += result.error is not None
        self._replaced += result.redacted
        if self._redactor:
            result = _redact_names(result, self._redactor)
        if self._form == "jsonl":
            self._file.write(data.json_line(result))
        else:
            finding = result.finding and Finding._make(map(_shared, result.finding))
            issue = Issue._make(map(_shared, result.issue._replace(labels=()))) if result.issue else _NO_ISSUE
            self._digests.append(Digest(result.id, result.source, issue, finding, result.error))

    def finish(self) -> None:
        if self._form == "jsonl":
            return
        summary = summarise(self._digests, self._replaced + self._redactor.count if self._redactor else None)
        if self._form == "json":
            data.write_json(summary, self._file)
        elif self._form == "csv":
            data.write_csv(self._digests, summary, self._file)
        elif self._form == "markdown":
            from crashlens.triage.render.markdown import write_markdown

            write_markdown(summary, self._file)
        elif self._form == "html":
            from crashlens.triage.render.html import write_html

            write_html(summary, self._file)
        else:
            from crashlens.triage.render.text import write_text

            write_text(summary, self._file)


def _shared(value: Any) -> Any:
    """Each result arrives with its own copy of words that thousands of cases share."""
    if isinstance(value, tuple):
        return tuple(map(sys.intern, value))
    return sys.intern(value) if isinstance(value, str) else value


def _redact_names(result: Result, redactor: Redactor) -> Result:
    issue = result.issue
    is_link = issue is not None and result.source == issue.url
    source = redactor.link(result.source) if is_link else redactor.text(result.source)
    if issue:
        issue = issue._replace(
            title=redactor.text(issue.title) if issue.title and result.error else issue.title,
            url=issue.url if is_link and source == issue.url else None,
            labels=tuple(map(redactor.text, issue.labels)),
        )
    error = result.error and redactor.text(result.error)
    return result._replace(id=redactor.text(result.id), source=source, issue=issue, error=error)
