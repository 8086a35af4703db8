"""Finds e-mail addresses and user names."""

import re

from crashlens.redact.hosts import HOST, PROMPT_END, QUOTE, SSH, is_given, is_named
from crashlens.redact.names import FILE_ENDINGS
from crashlens.redact.rules import Rule

_FOLDER = r"[^\s/\\:;,'\"`<>()\[\]{}$*|&=.][^\s/\\:;,'\"`<>()\[\]{}$*|&=]{0,63}(?<!\.)"
_HOMES = r"(?:/(?:home\d?|homes|Users|people)|(?<![\w.])/(?:u|scratch)|(?<!github\.com)/users)"
_VARIABLES = r"(?:(?:SLURM_JOB_|SUDO_)?USER|USERNAME|LOGNAME|UserId|username)"


def _is_email(match: re.Match[str]) -> bool:
    return not match[1].startswith("git@") and not match[1].endswith((".service", *FILE_ENDINGS))


RULES = (
    Rule(
        "email",
        ("@",),
        r"(?<![\w.+%-])([\w.+%-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+)(?![\w-]|:[~/\d])",
        _is_email,
    ),
    Rule("user", ("/home", "/user", "/u/", "/scratch/", "/people/"), rf"{_HOMES}/({_FOLDER})", is_named),
    Rule("user", ("\\users\\",), rf"(?i:\\users)\\{{1,2}}+({_FOLDER})", is_named),
    Rule(
        "user", ("torchinductor_", "pytest-of-"), r"/(?:torchinductor_|pytest-of-)([\w.-]{1,64}+)", is_named
    ),
    Rule("user", ("user", "logname"), rf"\b{_VARIABLES}{QUOTE}[=:] ?{QUOTE}([\w.-]{{1,64}}+)", is_given),
    Rule("user", ("@",), r"://([\w.%-]{1,64}+)(?::[^\s/]{0,512})?@", is_named),
    Rule("user", ("@",), rf"(?<![\w.+%/-])([A-Za-z][\w.-]{{0,31}}+)@{HOST}{PROMPT_END}", is_named),
    Rule("user", ("ssh ", "scp "), rf"{SSH}([\w.-]{{1,32}}+)@", is_named),
)
