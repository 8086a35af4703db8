import pytest

FIX = {"package": "vllm", "affected": ">=0.11,<0.11.2", "fixed": "0.11.2", "source": "https://example.com/1"}


@pytest.mark.parametrize(
    ("running", "ending", "past"),
    [
        ("0.11.0", "you run 0.11.0.", False),
        ("0.11.2rc1.dev7+gabc", "you run 0.11.2rc1.dev7+gabc.", False),
        ("0.11.2+cu128", "so this may be another fault or a regression.", True),
        ("0.9.0", "which is not known to be affected.", False),
        ("0.1.dev9+gabc", "you run 0.1.dev9+gabc.", False),
        ("N/A", "your version is not shown.", False),
    ],
)
def test_fixed_in(advice, signature, running, ending, past):
    given = advice(f"vLLM Version: {running}", signature({"action": "Upgrade to 0.11.2."}, versions=[FIX]))
    (note,) = given.notes
    assert note.text.startswith("Fixed in vLLM 0.11.2; ") and note.text.endswith(ending)
    assert (given.past_fix, given.workarounds[0].already_set) == (past, past)


def test_a_regression_is_not_past_the_fix(advice, signature):
    again = FIX | {"affected": "==0.12.0", "fixed": "0.12.1"}
    given = advice("vLLM Version: 0.12.0", signature(versions=[FIX, again]))
    assert not given.past_fix
    assert [note.text for note in given.notes] == ["Fixed in vLLM 0.12.1; you run 0.12.0."]


def test_another_engines_fix_is_left_out(advice, signature):
    given = advice("python -m sglang.launch_server --model m\n[pip3] vllm==0.12.0", signature(versions=[FIX]))
    assert (given.notes, given.past_fix) == ([], False)


@pytest.mark.parametrize(("running", "past"), [("0.11.0", False), ("0.12.0", True)])
def test_an_upgrade_that_was_made_is_not_advised_though_no_fix_is_recorded(advice, signature, running, past):
    given = advice(f"vLLM Version: {running}", signature({"action": "Upgrade to vLLM 0.11.2 or later."}))
    assert given.workarounds[0].already_set == past
