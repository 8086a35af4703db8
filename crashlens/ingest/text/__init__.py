"""Turns a program's or a person's text into repaired lines that know who printed them, and when."""

from crashlens.ingest.text.names import process_from_name
from crashlens.ingest.text.window import make_window
from crashlens.ingest.text.written import is_written

__all__ = ["is_written", "make_window", "process_from_name"]
