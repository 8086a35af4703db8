import re

import pytest
from markdown_it import MarkdownIt

from crashlens.model.report import Report
from crashlens.report.markdown import CLOSING, OPENING, render_comment, render_markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = [
    "```\n@octocat <script>alert(1)</script>\n````",
    "a` @octocat `b`` <img src=x> #12 | c \\| d",
    "</details> <!-- /crashlens-report --> ![x](http://127.0.0.1/x) [y](javascript:alert(1))",
    "# **b** _i_ ~~s~~ &#64;octocat \\`@octocat\\` \x1b[2J \u202e",
    "`" * 300 + " @octocat",
]


def headings(text):
    return re.findall(r"^### (.*)", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("engine", "title", "expected"),
    [
        ("vllm", "[Bug]: Hang", ["Your current environment", "🐛 Describe the bug"]),
        ("sglang", "[Bug] Hang", ["Describe the bug", "Reproduction", "Environment"]),
        ("tensorrt-llm", "[Bug]: Hang", ["System Info", "Reproduction", "Expected behavior", "actual behavior", "additional notes"]),
        ("ktransformers", "Hang", ["System Info", "Reproduction", "Others"]),
        (None, "Hang", ["What happened", "What to try", "Reproduction", "Environment"]),
    ],
)  # fmt: skip
def test_an_issue_has_the_engines_headings_and_all_that_a_maintainer_asks_for(hang, engine, title, expected):
    text = render_markdown(hang(engine=engine))
    assert headings(text) == expected
    assert text.startswith(f"{OPENING}\n\nSuggested title: `{title}")
    assert text.endswith(f"{CLOSING}\n")
    for part in (
        "| torch | 2.9.1 |", "8 x B200", "--dp-size 8", "| 0-4, 6, 7 |", "process_batch (sglang/scheduler.py:90)",
        "<summary>What followed", "<https://github.com/sgl-project/sglang/issues/30010>", "v1:3fa9c1d2e07b",
    ):  # fmt: skip
        assert part in text
    assert "Cut to fit" not in text


def test_a_comment_shows_the_verdict_and_folds_the_rest(hang):
    shown, _, folded = render_comment(hang()).partition("<details>")
    assert "rank 5 is behind" in shown
    assert "--max-running-requests 3200" in shown
    assert len(shown) < 1000
    assert "Watchdog timeout" in folded


def test_no_failure_is_a_report_too():
    assert "No failure found." in render_markdown(Report(outcome="none"))


@pytest.mark.parametrize("render", [render_markdown, render_comment])
@pytest.mark.parametrize("text", ["short", "long " * 4000, "🐛" * 3000, "\U000e0001" * 3000, "@" * 3000])
def test_always_fits_and_says_what_it_cut(filled, render, text):
    body = render(filled(text, 300))
    assert len(body.encode("utf-16-le")) // 2 <= 65_536
    assert re.search(r"Cut to fit GitHub's limit: .*\d+ symptoms", body)
    assert body.endswith(f"{CLOSING}\n")


@pytest.mark.parametrize("render", [render_markdown, render_comment])
@pytest.mark.parametrize("hostile", HOSTILE)
def test_log_text_stays_text(filled, render, hostile):
    def structure(text):
        tokens = PARSER.parse(text)
        inline = [child for token in tokens for child in token.children or []]
        markup = [child.type for child in inline if child.type not in ("text", "code_inline")]
        blocks = [(token.type, token.content if token.type == "html_block" else "") for token in tokens]
        return blocks, markup, [child.content for child in inline if child.type == "text"]

    text = render(filled(hostile, 2, engine="vllm"))
    *shape, prose = structure(text)
    assert shape == list(structure(render(filled("plain", 2, engine="vllm")))[:2])
    assert not [part for part in prose if re.search(r"@\w|#\d|http://", part)]
    assert text.count("<!-- /crashlens") == 1
    assert all(line.isprintable() for line in text.split("\n"))
