"""Finds tokens, keys and passwords: by their shape, or by the name they are given."""

import re
from collections.abc import Iterator
from functools import cache

from crashlens.redact.rules import Rule, Span, value_of

_NAME_HINTS = ("key", "token", "secret", "pass", "pwd", "credential", "auth", "cookie", "_pat", "_dsn")
_SECRET_WORDS = frozenset(
    {"secret", "secrets", "password", "passwd", "passphrase", "credential", "credentials", "apikey", "cookie"}
)
_SECRET_ENDINGS = ("password", "secret", "apikey", "accesskey", "secretkey", "authtoken", "accesstoken")
_KEY_KINDS = frozenset(
    {"api", "access", "secret", "private", "auth", "license", "account", "admin", "master", "encryption",
     "signing", "subscription", "client", "app", "ssh", "service", "shared", "storage", "openai", "wandb"}
)  # fmt: skip
# In an inference server most things called "token" are a model's.
_MODEL_TOKENS = frozenset(
    {"eos", "bos", "pad", "unk", "sep", "cls", "mask", "stop", "start", "end", "per", "next", "last", "first",
     "new", "image", "video", "audio", "special", "max", "min", "num", "draft", "bonus", "think", "unexpected",
     "invalid", "unknown", "total", "output", "input", "prompt", "cached", "full", "swa", "one", "single", "to"}
)  # fmt: skip
# A last word that makes the name say something about a secret, not hold it.
_ABOUT = frozenset({"file", "path", "dir", "name", "ref", "type", "length", "enabled", "provider", "url"})
_EMPTY = frozenset({"none", "null", "nil", "true", "false", "empty", "str", "optional", "bearer", "basic"})


def is_secret_name(name: str) -> bool:
    """Whether a variable, flag or key of this name holds a secret."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-.]", "_", name).lower().strip("_0123456789").split("_")
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    if last in _ABOUT or words[0] in ("no", "disable", "enable"):
        return False
    if _SECRET_WORDS.intersection(words) or last.endswith(_SECRET_ENDINGS):
        return True
    if last == "token":
        return before not in _MODEL_TOKENS
    if last in ("key", "keys"):
        return before in _KEY_KINDS or (last == "key" and bool(before) and name.isupper())
    if last == "id":
        return words[-3:-1] == ["access", "key"]
    if last in ("pass", "pwd", "pat", "dsn", "auth"):
        return bool(before) and name.isupper() and before != "old"
    return last == "authorization"


def is_secret_value(value: str) -> bool:
    """False for what only says that there is no secret, or where it is kept."""
    if re.fullmatch(r"\$\{?[A-Z_][A-Z0-9_]*\}?|\$\(.*|<[\w -]*>?|[*.x]+", value):
        return False
    return bool(value) and value.lower() not in _EMPTY


def _holds_digit_or_mixed_case(match: re.Match[str]) -> bool:
    tail = value_of(match)[3:]
    return any(c.isdigit() for c in tail) or not tail.islower()


_START = r"(?<![A-Za-z0-9])"
_SHAPES = (
    Rule("secret", ("hf_", "api_org_"), _START + r"((?:hf|api_org)_[A-Za-z0-9]{20,}+)"),
    Rule(
        "secret",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        _START + r"(gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+)",
    ),
    Rule("secret", ("sk-",), _START + r"(sk-[\w-]{16,}+)", _holds_digit_or_mixed_case),
    Rule("secret", ("akia", "asia"), _START + r"(A[KS]IA[A-Z0-9]{16,}+)"),
    Rule(
        "secret",
        ("nvapi-", "glpat-", "xox", "aiza", "gsk_", "pypi-ag"),
        _START + r"((?:nvapi-|glpat-|xox[abprs]-|AIza|gsk_|pypi-Ag)[\w-]{20,}+)",
    ),
    Rule("secret", ("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{4,}+(?:\.[\w-]*+)?)"),
    Rule(
        "secret",
        ("bearer",),
        r"\b(?i:bearer)[ \t]{1,8}([\w.~+/=-]{4,}+)",
        lambda match: len(match[1]) > 15 or not match[1].rstrip(".").isalpha(),
    ),
    Rule(
        "secret",
        ("authorization",),
        r"""(?i:authorization\\?["']?[:=] ?\\?["']?(?:bearer|basic|token) )([\w.~+/=-]++)""",
    ),
    Rule(
        "secret", ("private key",), r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*+((?:[\w+/=]|\\n|\r?\n(?=\w))++)"
    ),
    Rule("secret", ("@",), r"""://[^\s/:@'"]{0,256}+:([^\s/'"]{1,512})@"""),
    Rule("secret", ("@",), r"://([\w.~%-]{16,512}+)@"),
    Rule(
        "secret",
        ("sig=", "signature=", "key=", "code=", "auth=", "jwt="),
        r"""[?&;](?i:(?:x-amz-|x-goog-)?signature|sig|key|code|auth|jwt)=([^\s&'"<>)]++)""",
    ),
    Rule("secret", ("hooks.slack",), r"hooks\.slack\.com/services/([\w/]++)"),
    Rule("secret", ("curl",), r"""(?:\s-u|--user)[ =]["']?[\w.@-]{1,64}+:([^\s'"]++)"""),
)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    # `NAME=`, `"name": `, `--flag `, `'--flag', `, `environ["NAME"] = `, `ENV NAME `, and a pod's name and value.
    name = (
        r"(?<![\w.-])(?P<dashes>-{0,2}+)(?P<name>[A-Za-z_][\w.-]{0,100}+)"
        r"""(?P<link>\\?["']?,?\s{1,40}+["']?value["']?: ?|\\?["']?\]?[ \t]{0,40}+[:=][ \t]{0,40}+|["'], ?|[ \t]++)"""
    )
    value = r"""\[?b?(?:\\"((?:[^"\\\n])*+)|"((?:[^"\\\n]|\\.)*+)|'((?:[^'\\\n]|\\.)*+)|([^\s'"`]++))"""
    return re.compile(name, re.ASCII), re.compile(value)


def _named(text: str) -> Iterator[Span]:
    names, values = _patterns()
    position = 0
    while match := names.search(text, position):
        position = match.end("name")
        name, link = match["name"], match["link"].strip(" \t\\\"']")
        if not any(hint in name.lower() for hint in _NAME_HINTS) or not is_secret_name(name):
            continue
        if (
            link in ("", ",")
            and not match["dashes"]
            and text[max(match.start() - 4, 0) : match.start()] != "ENV "
        ):
            continue
        if not (found := values.match(text, match.end())):
            continue
        start, end = found.span(found.lastindex or 0)
        position = end
        if found.lastindex == 4:
            in_query = text[match.start() - 1 : match.start()] in ("?", "&")
            word = found[4].partition("&")[0] if in_query else found[4]
            end = start + len(word.rstrip(",;)]}\\"))
            position = max(end, match.end())
            if not _is_bare_secret(name, link, text[start:end], match):
                continue
        if is_secret_value(text[start:end]):
            yield Span(start, end, "secret")
            if name.lower().replace("_", "-").endswith(("api-key", "api-keys")):
                yield from _further_keys(text, end, bool(match["dashes"]) and not link)


def _is_bare_secret(name: str, link: str, value: str, match: re.Match[str]) -> bool:
    """Tells an unquoted secret from a sentence's next word, source code and the next flag."""
    if value.startswith(("--", "=")):
        return False
    if match["dashes"] or (name.isupper() and link != ":"):
        return True
    if "(" in value or "[" in value or value.startswith(("self.", "args.", "kwargs", "config.", "os.")):
        return False
    if name.lower() == "token" and (len(value) < 8 or value.replace(".", "").isdigit()):
        return False
    if link == ":" and value.isalpha() and (value.islower() or value.istitle()):
        return match.string[match.end() + len(value) :][:1] != " "
    return value != name.rpartition(".")[2]


def _further_keys(text: str, position: int, after_flag: bool) -> Iterator[Span]:
    """vLLM takes several keys, as `--api-key A B`, and prints them as a list."""
    more = re.compile(
        r" ([\w][\w.+/=-]{7,}+)(?!\S)" if after_flag else r"""['"], ?['"]([\w.+/=-]++)(?=['"][,\]])"""
    )
    while match := more.match(text, position):
        if after_flag and (match[1].isalpha() or "/" in match[1] or "." in match[1]):
            return
        yield Span(*match.span(1), "secret")
        position = match.end()


def find(text: str, lowered: str) -> Iterator[Span]:
    for rule in _SHAPES:
        yield from (
            span for span in rule.spans(text, lowered) if is_secret_value(text[span.start : span.end])
        )
    if any(hint in lowered for hint in _NAME_HINTS):
        yield from _named(text)
