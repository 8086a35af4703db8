"""Errors that are the caller's to mend."""


class InputError(Exception):
    """A wrong call, or input that cannot be used. The message is one line that names the file and cause."""
