"""Diagnoses one case. This is all that a worker does, on this machine or on a cluster."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from crashlens import pipeline
from crashlens.catalog.loader import load_catalog
from crashlens.catalog.store import Catalog
from crashlens.model.errors import InputError
from crashlens.triage.case import Case

ATTEMPTS = 2


class Settings(NamedTuple):
    signatures: tuple[str, ...] = ()


class Result(NamedTuple):
    line: str


@cache
def prepare(settings: Settings) -> Catalog:
    return load_catalog(list(settings.signatures))


def batches(cases: Iterable[Case]) -> Iterator[list[Case]]:
    return ([case] for case in cases)


def run_case(case: Case, settings: Settings) -> Result:
    try:
        report = pipeline.examine([case.path or ""], prepare(settings)).report
    except InputError as error:
        return _failed(case, str(error))
    except Exception as error:
        return _failed(case, f"internal error: {type(error).__name__}: {error}")
    return Result(json.dumps({"id": case.id, "source": case.source, **report.model_dump()}))


def died(case: Case, settings: Settings) -> Result:
    return _failed(case, "its worker died")


def _failed(case: Case, error: str) -> Result:
    return Result(json.dumps({"id": case.id, "source": case.source, "error": error}))
