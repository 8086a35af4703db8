"""Turns an issue, as GitHub's API, `gh` or a spreadsheet spells it, into a case."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from crashlens.triage.case import Case, Issue
from crashlens.triage.dates import read_date

COMMENT_MARKER = "<!-- crashlens-comment -->"

# Each field's spellings, best first, in lower case and without punctuation.
_SPELLINGS = {
    "number": ("number", "issuenumber", "issuekey", "iid", "issue", "no", "#", "issueid", "id", "key"),
    "title": ("title", "issuetitle", "summary", "subject"),
    "body": ("body", "issuebody", "bodytext", "description", "text", "content", "log", "details"),
    "state": ("state", "status", "issuestate"),
    "reason": ("statereason",),
    "created": ("createdat", "created", "createdatutc", "createddate", "createdon", "opened", "date"),
    "closed": ("closedat", "closeddate", "closedon", "resolved"),
    "url": ("htmlurl", "weburl", "url", "issueurl", "link"),
    "labels": ("labels",),
    "comments": ("comments", "commentsdata"),
    "pull": ("pullrequest", "ispullrequest"),
}
_CLOSED = ("closed", "done", "resolved", "completed", "merged", "fixed")

Record = Mapping[str, Any]


@lru_cache(maxsize=64)
def field_names(keys: tuple[str, ...]) -> dict[str, str]:
    """Which of a record's keys holds each field."""
    plain = {re.sub(r"[\W_]", "", key.lower()) or key.strip(): key for key in reversed(keys)}
    found = {field: [plain[s] for s in spellings if s in plain] for field, spellings in _SPELLINGS.items()}
    return {field: names[0] for field, names in found.items() if names}


def is_issue(record: object) -> bool:
    """Strict enough that a JSON log's record is never taken for one."""
    if not isinstance(record, dict):
        return False
    names = field_names(tuple(record))
    if names.get("body", "").lower() == "body":
        return "title" in names or "number" in names
    return names.get("title", "").lower() == "title" and "number" in names


def is_pull_request(record: Record) -> bool:
    fields = _fields(record)
    mark = fields.get("pull")
    if isinstance(mark, str):
        mark = mark.strip().lower() not in ("", "false", "no", "0", "null", "none", "nan", "n/a", "na", "-")
    by_url = re.search(r"/pull/\d+$", _text(fields.get("url")).strip())
    return isinstance(mark, dict) or bool(mark) or by_url is not None


def login_of(record: Record) -> str | None:
    author = record.get("author") or record.get("user")
    return _text(author.get("login") if isinstance(author, dict) else author) or None


def case_from_record(record: Record, export: str, place: int, *, day_first: bool | None = None) -> Case:
    """`place` counts the export's records from 1, and names one that has no number."""
    fields = _fields(record)
    url = _text(fields.get("url")).strip()
    if not re.fullmatch(r"https?://[\w.:-]+/[\w./%~+-]*", url, re.ASCII):
        url = ""
    number = _number(fields.get("number")) or (url.rpartition("/")[2] if url else "") or f"row-{place}"
    title = " ".join(_text(fields.get("title")).split())
    issue = Issue(
        title[:300] or None,
        _state(fields.get("state")),
        _text(fields.get("reason")).strip().lower()[:40] or None,
        read_date(fields.get("created"), day_first),
        read_date(fields.get("closed"), day_first),
        url or None,
        _labels(fields.get("labels")),
    )
    case = Case(number, url or f"{export}#{number}", issue=issue)
    if "body" not in fields:
        return case._replace(error=f"{export}: issue {number} has no `body` field")
    if not isinstance(fields["body"], str | None):
        return case._replace(error=f"{export}: the `body` of issue {number} is not text")

    reporter = login_of(record)
    texts, replies = [("issue.md", f"{title}\n\n{_text(fields['body'])}")], list[tuple[str, str]]()
    for count, comment in enumerate(_items(fields.get("comments")), 1):
        author = login_of(comment) if isinstance(comment, dict) else None
        text = _text(comment.get("body") if isinstance(comment, dict) else comment)
        if text and not text.startswith(COMMENT_MARKER):
            own = not author or not reporter or author == reporter
            (texts if own else replies).append((f"comment-{count}.md", text))
    return case._replace(texts=tuple(texts), replies=tuple(replies))


def _fields(record: Record) -> dict[str, Any]:
    return {field: record[key] for field, key in field_names(tuple(record)).items()}


def _text(value: object) -> str:
    # JSON can spell half of a surrogate pair, which no output can hold.
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else value.encode(errors="replace").decode()


def _items(value: object) -> list[Any]:
    if isinstance(value, dict):  # a GraphQL connection
        value = value.get("nodes")
    return value if isinstance(value, list) else []


def _number(value: object) -> str:
    text = str(value) if isinstance(value, int | float) else _text(value).strip().lstrip("#'")[:100]
    # A spreadsheet writes 12345 as 12,345 or 12345.0. An issue's number has no fraction to confuse.
    if spelled := re.fullmatch(r"\+?(\d{1,3}(?:[,.'’\s]\d{3})+|\d+)(?:[.,]0{1,2})?", text):
        return str(int(re.sub(r"\D", "", spelled[1])))
    if re.fullmatch(r"\d(?:\.\d+)?[eE]\+?0?\d", text):
        return str(round(float(text)))
    return "" if text.lower() in ("nan", "inf", "n/a", "-") or text.endswith(("!", "?")) else text  # #REF!


def _state(value: object) -> Literal["open", "closed"] | None:
    word = unicodedata.normalize("NFKC", _text(value)).strip(" .\t\r\n").lower()
    return "closed" if word in _CLOSED else "open" if word in ("open", "opened", "reopened") else None


def _labels(value: object) -> tuple[str, ...]:
    items = re.split(r"[,;|]", value) if isinstance(value, str) else _items(value)
    names = (_text(item.get("name") if isinstance(item, dict) else item).strip() for item in items[:30])
    return tuple(name[:100] for name in names if name)
