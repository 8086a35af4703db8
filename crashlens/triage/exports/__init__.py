"""Reads a tracker's exports, a record at a time."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from crashlens.triage.case import Case
from crashlens.triage.exports import json_export
from crashlens.triage.exports.csv_export import csv_cases, find_header
from crashlens.triage.exports.opening import READ_ERRORS, open_text
from crashlens.triage.records import is_issue

_HEAD = 1 << 16
_TABLE_SUFFIXES = (".csv", ".tsv")


def named_as_table(name: str) -> bool:
    return name.lower().removesuffix(".gz").removesuffix(".zst").endswith(_TABLE_SUFFIXES)


def read_export(path: str, name: str) -> Iterator[Case] | None:
    """The cases of an export that is cited as `name`; None for any other file. Content decides."""
    try:
        with open_text(path) as stream:
            head = stream.read(_HEAD)
        if _holds_issues(path, name, head):
            return json_export.json_cases(path, name)
        # In a file of another name, a line of prose could pass for a header.
        if header := find_header(head, anywhere=named_as_table(name)):
            return csv_cases(path, name, header)
    except READ_ERRORS:
        pass  # It is then a case of its own, and reading that names the cause.
    return None


def why_failed(path: str) -> str | None:
    """The cause, where a file holds nothing or only an error of GitHub's API."""
    try:
        with open_text(path) as stream:
            head = stream.read(_HEAD)
        if not head.strip() and len(head) < _HEAD:
            return "it is empty; did the command that wrote it fail?"
        answer = json.loads(head)
    except (ValueError, RecursionError, *READ_ERRORS):
        return None
    if isinstance(answer, dict) and {"message", "documentation_url"} <= answer.keys():
        return f"it holds GitHub's error instead of issues: {str(answer['message'])[:200]}"
    return None


def _holds_issues(path: str, name: str, head: str) -> bool:
    content = head.lstrip("[], \t\r\n")
    if not content:
        return "[" in head
    # Only a file that is named as JSON may have something else first, such as a comment or a tool's warning.
    if not (content[0] == "{" or ".json" in name.lower()) or not re.search(r'(?i)"(?:body|title)"\s*:', head):
        return False
    with open_text(path) as stream:
        return any(map(is_issue, islice(json_export.records(stream), 5)))
