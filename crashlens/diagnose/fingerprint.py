"""Names a failure so that its repeats, on other machines and in other versions, get the same name."""

import hashlib
import re

from crashlens.model.events import Event, Frame

_NUMBER = re.compile(r"\b0x[0-9a-fA-F]+|\d+(?:\.\d+)*")


def normalise(text: str) -> str:
    """The text without what differs between two printings of one message."""
    return " ".join(_NUMBER.sub("#", text[:1000]).split())


def fingerprint(event: Event, *, frames: tuple[Frame, ...] | None = None, kernel: str | None = None) -> str:
    """A hash of the event's type, message and innermost frames."""
    stack = event.frames if frames is None else frames
    parts = [
        event.type,
        normalise(event.text),
        kernel or event.kernel or "",
        *(f.function for f in stack[:2]),
    ]
    return "v1:" + hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:12]
