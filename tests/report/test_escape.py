import pytest

from crashlens.report.escape import csv_cell, markdown_code, markdown_link, markdown_prose, terminal_text


@pytest.mark.parametrize(
    ("value", "cell"),
    [("=1+1", "'=1+1"), ("\t@SUM(A1)", "'@SUM(A1)"), ("-2", "'-2"), ("a;+b", "a;'+b"), ("a\n=b", "a =b"), (-2, "-2"), (None, "")],
)  # fmt: skip
def test_a_cell_starts_no_formula(value, cell):
    assert csv_cell(value) == cell


def test_other_scripts_are_not_mistaken_for_control_characters():
    assert terminal_text("显存 é\x00\u2066") == "显存 é\\x00\\u2066"


def test_code_in_a_sentence_stays_code():
    assert markdown_prose("Set `a_b *c*` on my_host *now*") == r"Set `a_b *c*` on my_host \*now\*"
    assert markdown_code("`a``") == "``` `a`` ```"


def test_only_web_addresses_become_links():
    assert markdown_link("https://github.com/a/b#c") == "<https://github.com/a/b#c>"
    assert markdown_link("javascript:alert(1)") == "javascript:alert(1)"
