import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crashlens.catalog.literals import shape_of


@pytest.mark.parametrize(
    ("pattern", "literals"),
    [
        ("illegal address|device assert", ("device assert", "illegal address")),
        ("(CUDA|HIP) out of memory", ("cuda out of memory", "hip out of memory")),
        (r"Rank \d+ scheduler is dead", (" scheduler is dead",)),
        (r"\d+|failed", ()),
        ("(?:optional)?", ()),
    ],
)
def test_the_literals_that_a_match_needs(pattern, literals):
    assert shape_of(pattern).literals == literals


@pytest.mark.parametrize(
    ("pattern", "risky"), [("(a+)+b", True), ("(a|aa)*b", True), (r"(.)\1", True), (r"a.{0,80}b\d+", False)]
)
def test_patterns_that_can_run_away_are_marked(pattern, risky):
    assert shape_of(pattern).risky is risky


PATTERNS = st.recursive(
    st.sampled_from(["a", "B", "ab", "[ab]", ".", r"\d", "(?!c)"]),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map(lambda pair: f"(?:{pair[0]}|{pair[1]})"),
        st.tuples(inner, st.sampled_from(["?", "*", "+", "{2}"])).map(lambda pair: f"(?:{pair[0]}){pair[1]}"),
    ),
    max_leaves=6,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(PATTERNS, st.text("abBc1", max_size=8))
def test_every_match_holds_one_of_the_literals(pattern, text):
    literals = shape_of(pattern).literals
    assert not (literals and re.search(pattern, text)) or any(literal in text.lower() for literal in literals)
