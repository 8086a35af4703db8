"""The formats that programs read: the summary as JSON, and each case as a JSON line or a CSV row."""

import csv
import json
from typing import IO

from crashlens.report.escape import csv_cell
from crashlens.triage.digest import Digest, Finding
from crashlens.triage.summary import Summary
from crashlens.triage.work import Result

# New columns go at the end.
_COLUMNS = (
    "id", "source", "title", "state", "date", "outcome", "category", "signature", "component", "confidence",
    "origin", "version", "gpu", "fingerprint", "cluster_size", "duplicate_of", "lacks", "request", "unread",
    "error",
)  # fmt: skip


def write_json(summary: Summary, file: IO[str]) -> None:
    json.dump(summary, file, indent=2, default=vars)
    file.write("\n")


def json_line(result: Result) -> str:
    names = {"id": result.id, "source": result.source}
    if result.finding is None or result.report is None:
        return _compact(names | {"error": result.error}) + "\n"
    finding = result.finding
    extra = {
        "issue": result.issue._asdict() if result.issue else None,
        "identifiable": finding.identifiable,
        "lacks": finding.lacks,
        "request": finding.request,
    }
    # The worker has already written the report's fields.
    return f"{_compact(names)[:-1]},{result.report[1:-1]},{_compact(extra)[1:]}\n"


def write_csv(digests: list[Digest], summary: Summary, file: IO[str]) -> None:
    sizes = {cluster.fingerprint: cluster.tally.cases for cluster in summary.clusters}
    originals = {
        d.case.source: cluster.original.source for cluster in summary.clusters for d in cluster.duplicates
    }
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    for digest in digests:
        finding = digest.finding or Finding("")
        row = digest._asdict() | digest.issue._asdict() | finding._asdict()
        row |= {
            "date": digest.day,
            "cluster_size": sizes.get(finding.fingerprint or "", 1) if finding.identifiable else None,
            "duplicate_of": originals.get(digest.source),
            **{name: " ".join(row[name]) for name in ("lacks", "request", "unread")},
        }
        writer.writerow(csv_cell(row[name]) for name in _COLUMNS)


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
