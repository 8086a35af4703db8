"""Finds IP addresses, and leaves loopback and four-part versions alone."""

import re

from crashlens.redact.rules import Rule

_VERSIONED = (
    r"(?:version|\bver|cudnn|cublas|cufft|curand|cusolver|cusparse|nccl|tensorrt|nvidia|opencv|cann|rocm"
    r"|driver|ofed|firmware|kernel|wsl)"
)
_HIGHEST_MAJOR, _HIGHEST_MINOR = 30, 20  # of the four-part versions that libraries use


def _is_ipv4(match: re.Match[str]) -> bool:
    parts = match[1].split(".")
    first = int(parts[0])
    if first in (0, 127, 255) or any(int(part) > 255 or part != str(int(part)) for part in parts):
        return False
    before = match.string[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2].lower()
    after = match.string[match.end() : match.end() + 12]
    if re.match(r":\d|<\d|\]:\d", after) or before.endswith("://") or match[1].startswith("192.168."):
        return True
    if re.search(r"(?:(?<![a-z])ip|addr|address|host|peer|node)\W{0,4}$", before):
        return True
    if re.match(r"\+\w|\.(?:post|dev|rc|dist-)|-(?:py|cp)\d|-microsoft", after):
        return False
    if first > _HIGHEST_MAJOR:
        return not before.endswith("==")
    if re.search(rf"(?:[=<>~!]=|\.so\.|{_VERSIONED}[\w.-]{{0,30}}(?: version)?[\s:='\"(|/]*)$", before):
        return False
    if first != 10 and re.fullmatch(r"(?:\[\w+\] )?[a-z][\w.-]* {2,}", before):  # A row of `pip list`.
        return False
    if re.search(r"\b(?:to|from|at|via|dns|nameserver|server)\W{1,3}$", before):
        return True
    return first == 10 or max(map(int, parts[1:3])) > _HIGHEST_MINOR or first > 13  # CUDA's go up to 13.


def _is_ipv6(match: re.Match[str]) -> bool:
    import ipaddress

    try:
        ipaddress.IPv6Address(match[1])
    except ValueError:
        return False
    return any(character.isdigit() for character in match[1])  # `face::add` is C++.


RULES = (
    Rule("ip", (".",), r"(?<![A-Za-z0-9])(?<!\d\.)(\d{1,3}+(?:\.\d{1,3}+){3})(?![A-Za-z0-9]|\.\d)", _is_ipv4),
    # Global, unique local and link-local addresses all begin with a full group.
    Rule("ip", (":",), r"(?<!\w)([23fF][0-9a-fA-F]{3}(?::[0-9a-fA-F]{0,4}+){2,7})(?!\w)", _is_ipv6),
)
