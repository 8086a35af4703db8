"""The report as one self-contained page."""

import re
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, Template
from markupsafe import Markup

from crashlens.model.report import Report
from crashlens.report import lanes, phrases
from crashlens.report.escape import is_web_address, terminal_text
from crashlens.report.page import asset, html_text, render_page


@cache
def _template() -> Template:
    templates = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, finalize=_visible)
    templates.filters |= {"prose": _prose, "lines": _lines, "command": _command}
    templates.tests["web_address"] = is_web_address
    return templates.from_string(asset("report.html"))


def render_html(report: Report) -> str:
    body = _template().render(
        report=report,
        diagnosis=report.diagnosis,
        say=phrases,
        timeline=lanes.lay_out(report),
        lane_name=lanes.lane_name,
        groups=phrases.group_table(report.ranks.groups),
        environment=phrases.environment_rows(report.environment),
        anchors={(entry.file, entry.line): f"e{i}" for i, entry in reversed([*enumerate(report.timeline)])},
    )
    return render_page(phrases.headline(report), body, asset("report.css"))


def _visible(value: object) -> object:
    return terminal_text(value) if type(value) is str else value


def _prose(text: str) -> Markup:
    """A sentence, with flags and what stands in backticks set as code."""
    code = r"`([^`]+)`|(?<![\w-])(--[a-z][\w*-]*)"
    return Markup(re.sub(code, lambda match: f"<code>{_words(match[1] or match[2])}</code>", html_text(text)))


def _command(command: str) -> Markup:
    return Markup("\n".join(_words(html_text(line)) for line in command.split("\n")))


def _words(escaped: str) -> str:
    """Keeps a browser from breaking a line at a flag's hyphens."""
    return re.sub(r"\S+", r'<span class="word">\g<0></span>', escaped)


def _lines(lines: Iterable[str]) -> Markup:
    return Markup("\n".join(map(html_text, lines)))
