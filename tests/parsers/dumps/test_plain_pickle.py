import os
import pickle

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crashlens.parsers.dumps.plain_pickle import PickleError, load_plain

PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


@settings(
    deadline=None, derandomize=True, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
@given(PLAIN, st.integers(2, 5))
def test_plain_data_survives(value, protocol):
    assert load_plain(pickle.dumps(value, protocol)) == value


@pytest.mark.parametrize("protocol", [2, 5])
def test_nothing_is_called(tmp_path, protocol):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(PickleError, match="could run code"):
        load_plain(pickle.dumps({"entries": [Call()]}, protocol))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps({"a": [1, 2]}, 2)[:-4], "cut off"),
        (b"\x80\x04\x8d" + b"\xff" * 7 + b"\x00", "cut off"),
        (b"\x80\x02" + b"(" * 1000, "too deeply"),
        (b"\x80\x02})" + b"\x85" * 100_000 + b"Ns.", "key"),
    ],
    ids=["cut", "huge string", "marks", "deep key"],
)
def test_damage_is_named(content, cause):
    with pytest.raises(PickleError, match=cause):
        load_plain(content)
