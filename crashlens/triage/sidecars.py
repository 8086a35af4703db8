"""Finds the files of a folder that describe its cases, and so are not cases themselves."""

import os
import re
from itertools import islice

from crashlens.triage.exports import json_export, read_export
from crashlens.triage.exports.opening import READ_ERRORS, open_text

_NOTES = re.compile(r"(?:README|LICENSE)(?:\.(?:md|txt|rst))?", re.IGNORECASE)
_SAMPLE = 5


def sidecars(paths: list[str]) -> set[str]:
    """A README, and an index such as a file of labels, whose records each name another entry."""
    names = {path: os.path.basename(path) for path in paths}
    known = {*names.values(), *(name.partition(".")[0] for name in names.values())}
    return {
        path
        for path, name in names.items()
        if _NOTES.fullmatch(name) or _is_index(path, known, name.partition(".")[0])
    }


def _is_index(path: str, known: set[str], own: str) -> bool:
    if not path.lower().endswith((".json", ".jsonl", ".ndjson", ".csv", ".tsv")) or not os.path.isfile(path):
        return False
    try:
        with open_text(path) as stream:
            if path.lower().endswith("sv"):
                rows = stream.read(1 << 16).splitlines()[1 : 1 + _SAMPLE]
                named = [re.split(r"[,;\t]", row, maxsplit=1)[0].strip('"') for row in rows]
            else:
                named = [_subject(record) for record in islice(json_export.records(stream), _SAMPLE)]
    except READ_ERRORS:
        return False  # It stays a case, and reading that names the cause.
    # A log in JSON lines may name itself or a neighbour, but the same one on every line.
    distinct = len(set(named)) == len(named) > 0
    return distinct and own not in named and known.issuperset(named) and read_export(path, path) is None


def _subject(record: object) -> str:
    return str(record.get("id") or record.get("case") or "") if isinstance(record, dict) else ""
