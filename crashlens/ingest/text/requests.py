"""Marks logged prompts and completions, which are a client's words and never evidence."""

import re

from crashlens.model.documents import Line

_CONTENT = re.compile(
    r"""(?<![\w-])(?:(?:[Pp]rompts?|[Gg]enerated[ _]text|(?:input|output|prompt)_text|text|content"""
    r"""|[Oo]utputs?)"""
    r"""\\?["']?(?:: ?|=)\[?\\?(?P<quote>["'])"""
    r"""|messages\\?["']?(?:: ?|=)\[|obj=\w{1,40}ReqInput\()"""
    r"|^\s*(?:Prompt|PROMPT|Generated text|User (?:prompt|input|message)|Request body): "
)
_REPORTS_ERROR = re.compile(r"(?:Error|Exception|ERROR)\b|\berror\b|\b[Ff]ailed\b")
# Settings may hold a chat template, and a notebook's traceback a listing.
_NOT_A_REQUEST = re.compile(r"Namespace\(|server_args=|non-default args|with config: |^[\s>-]{1,9}\d+ ")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LONGEST_PROMPT = 400  # lines


def content_start(text: str, level: str | None) -> int | None:
    """Where a client's text starts in a line that only logs it. An error that embeds it is still output."""
    if not (
        "rompt" in text
        or "text" in text
        or "content" in text
        or "messages" in text
        or "utput" in text
        or "ReqInput" in text
        or "User " in text
        or "Request body" in text
        or "PROMPT" in text
    ):
        return None
    found = _CONTENT.search(text)
    if found is None or level in ("error", "fatal") or _REPORTS_ERROR.search(text, 0, found.start()):
        return None
    if text.startswith("    ") and "=" in found[0] or _NOT_A_REQUEST.search(text, 0, found.start()):
        return None
    return found.start()


def embeds_content(text: str) -> int | None:
    """Where a client's text starts, even in an error's line."""
    found = _CONTENT.search(text)
    return found.start() if found else None


def ends_inside_string(text: str) -> bool:
    return any(quote in _STRING.sub("", text) for quote in "'\"")


def extend_content(lines: list[Line]) -> None:
    """A prompt logged with its line ends runs on to its closing quote."""
    reached = 0
    for index, line in enumerate(lines):
        if line.nature != "user" or index < reached or not (quote := _open_quote(line.text)):
            continue
        prefix = line.raw[: len(line.raw) - len(line.text)]
        closing = re.compile(rf"(?<!\\){quote}(?:[,)}}\]]+(?: ?[\"']?\w+[\"']?[:=]|$)|\.?$)")
        for reached in range(index + 1, min(index + _LONGEST_PROMPT, len(lines))):
            later = lines[reached]
            if later.prefixed and not (prefix and later.raw.startswith(prefix.rstrip())):
                break
            # A line with quotes of its own, such as a KeyError's, closes nothing.
            if closing.search(later.text) and (later.text.count(quote) % 2 or f"{quote}, " in later.text):
                for inside in lines[index + 1 : reached + 1]:
                    inside.nature = "user"
                reached += 1
                break


def _open_quote(text: str) -> str | None:
    found = _CONTENT.search(text)
    if found is None or not (quote := found["quote"]) or "\\n" in text:
        return None
    rest = text[found.end() :]
    return None if re.search(rf"{quote}(?:[,)}}\] ]|\.?$)", rest) else quote
