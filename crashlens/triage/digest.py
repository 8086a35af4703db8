"""The little that is kept of each case, so that a whole archive's summary fits in memory."""

import re
from collections.abc import Callable
from typing import NamedTuple

from crashlens.model.report import Origin, Report
from crashlens.report.phrases import cut
from crashlens.triage.case import Issue
from crashlens.triage.dates import read_date
from crashlens.triage.gaps import RELEASE_START, REQUEST_LINES, Gap

_LONGEST_TEXT = 300


class Finding(NamedTuple):
    outcome: str
    category: str | None = None
    signature: str | None = None
    signature_title: str | None = None
    component: str | None = None
    confidence: str | None = None
    fingerprint: str | None = None
    identifiable: bool = False  # whether the fingerprint tells this failure from others
    origin: str | None = None
    frame: str | None = None
    workaround: str | None = None
    day: str | None = None  # of the failure, where the log tells its year
    version: str | None = None  # "vllm 0.6.3"
    gpu: str | None = None
    lacks: tuple[str, ...] = ()
    request: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()


class Digest(NamedTuple):
    """Has a finding or an error."""

    id: str
    source: str
    issue: Issue
    finding: Finding | None
    error: str | None

    @property
    def day(self) -> str | None:
        return self.issue.created or (self.finding.day if self.finding else None)


def condense(report: Report, identifiable: bool, gaps: list[Gap], redact: Callable[[str], str]) -> Finding:
    def quote(text: str | None) -> str | None:
        # Redacted first, since a secret that is cut in half is no longer recognised.
        return cut(" ".join(redact(text).split()), _LONGEST_TEXT) if text else None

    environment = report.environment
    version = environment.versions.get(environment.engine or "", "")
    release = re.match(RELEASE_START + r"(\d{1,4}(?:\.\d{1,4}){1,2})", version)
    finding = Finding(
        report.outcome,
        version=f"{environment.engine} {release[1]}" if release else None,
        gpu=quote(_gpu_model(environment.gpu or "")),
        lacks=tuple(gap.kind for gap in gaps),
        request=tuple(gap.ask for gap in gaps[:REQUEST_LINES]),
        unread=tuple(redact(s.file) for s in report.skipped if s.file.startswith(("http://", "https://"))),
    )
    if (diagnosis := report.diagnosis) is None:
        return finding
    origin = diagnosis.origin
    useful = (w.action for w in diagnosis.workarounds if w.status != "ineffective")
    return finding._replace(
        category=diagnosis.category,
        signature=diagnosis.signature,
        signature_title=diagnosis.title if diagnosis.signature else None,
        component=quote(origin.component),
        confidence=diagnosis.confidence,
        fingerprint=report.fingerprint,
        identifiable=identifiable,
        origin=quote(origin.evidence[0].text if origin.evidence else diagnosis.summary),
        frame=quote(_place(origin) or _place(diagnosis.detected_at or origin)),
        workaround=quote(next(useful, None)),
        day=read_date(diagnosis.time) if re.match(r"\d{4}[-/]", diagnosis.time or "") else None,
    )


def _gpu_model(name: str) -> str:
    """NVIDIA A100-SXM4-80GB and A100 80GB PCIe count as one."""
    model = re.search(
        r"\b(?:(?:RTX|GTX|RX) ?(?:PRO )?A?\d{4}|(?:MI|G[BH]|[ABHLPTV])\d{1,3}[AGSX]?)(?![A-Za-z\d])", name
    )
    return model[0] if model else name.removeprefix("NVIDIA ").removeprefix("AMD ")


def _place(origin: Origin) -> str | None:
    if origin.kernel:
        return origin.kernel
    for frame in origin.frames[:1]:
        file = (frame.file or "").replace("\\", "/").rpartition("/")[2]
        return f"{frame.function} ({file})" if file else frame.function
    return None
