"""The evidence in a bundle: an incident as it was read, in a stored form."""

from crashlens.model.documents import Blob
from crashlens.model.incident import Incident


def recognises(blob: Blob) -> bool:
    return blob.kind == "json" and b'"crashlens-bundle"' in blob.data[:64]


def restore(blob: Blob) -> Incident:
    """Its events carry their `log` and `written`. What cannot be read is in `skipped`."""
    from crashlens.parsers.bundle.reading import read  # Most inputs are no bundle.

    return read(blob)
