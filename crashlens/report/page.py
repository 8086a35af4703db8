"""The frame of an HTML page that is one file, loads nothing and runs nothing."""

import html
from importlib.resources import files

from crashlens.report.escape import terminal_text

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def asset(name: str) -> str:
    return (files("crashlens.report") / "assets" / name).read_text(encoding="utf-8")


def html_text(text: object) -> str:
    """One line for an element or a quoted attribute, with invisible characters spelled out."""
    return html.escape(terminal_text(str(text)))


def render_page(title: str, body_html: str, style: str = "", marker: str = "crashlens-report v1") -> str:
    """`title` is text. `body_html` and `style` go in as they are. `marker` tells our pages from input."""
    return f"""<!doctype html>
<!-- {marker} -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html_text(title)}</title>
<style>
{asset("base.css")}{style}</style>
</head>
<body>
{body_html.strip()}
</body>
</html>
<!-- /{marker.partition(" ")[0]} -->
"""
