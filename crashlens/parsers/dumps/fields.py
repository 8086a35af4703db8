"""Typed access to untrusted JSON and pickle values: a value of the wrong type reads as absent."""

from typing import Any

_LARGEST = 1 << 64


def mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []


def mappings(value: object) -> list[dict[Any, Any]]:
    return [item for item in items(value) if isinstance(item, dict)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def integer(value: object) -> int | None:
    """Also reads a number in a string, which is how gdb and PyTorch's JSON write them."""
    if isinstance(value, str):
        digits = value.removeprefix("-")
        return int(value) if digits.isascii() and digits.isdigit() and len(digits) < 20 else None
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < _LARGEST:
        return value
    return None
