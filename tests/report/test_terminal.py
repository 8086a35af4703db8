import io
import os
import pty
import subprocess

import pytest
from rich.cells import cell_len

from crashlens.model.report import Difference, InputFile, Note, OtherRun, Report, Skipped
from crashlens.report.terminal import print_report


def text_of(report, verbose=False):
    out = io.StringIO()
    print_report(report, out, verbose)
    return out.getvalue()


def labels(text):
    return [line[:12].strip() for line in text.split("\n\n", 1)[1].splitlines()[:-1] if line[:12].strip()]


def on_a_terminal(report):
    main, side = pty.openpty()
    with open(side, "w", encoding="utf-8") as file:
        print_report(report, file)
    shown = b""
    with open(main, "rb", buffering=0) as terminal:
        while b"-- crashlens report" not in shown:
            shown += terminal.read(65536)
    return shown.decode()


def test_the_verdict_comes_first_then_evidence_then_action(hang):
    report = hang()
    text = text_of(report)
    assert text.splitlines()[0] == report.diagnosis.summary
    assert labels(text) == ["Origin", "Ranks", "Followed", "Confidence", "Cause", "Restart", "Try", "Run", "Next", "Known as"]  # fmt: skip
    assert "0-4, 6, 7  moeA2ACombineKernel    grid 88412  waiting" in text
    assert "cuda-gdb.txt:12" in text
    assert text.splitlines()[-1].startswith("-- crashlens report")


def test_1024_ranks_take_little_more_room_than_8(hang):
    lines = text_of(hang(1024)).splitlines()
    assert len(lines) <= len(text_of(hang(8)).splitlines()) + 2 <= 36
    assert max(map(len, lines)) <= 80
    assert any("0-4, 6-1023" in line and "128 hosts" in line for line in lines)


def test_folding_keeps_the_suspect_and_counts_the_rest(hang):
    report = hang()
    waiting = report.ranks.groups[0]
    report.ranks.groups[:1] = [waiting.model_copy(update={"ranks": [10 + n, 90 + n]}) for n in range(40)]
    text = text_of(report)
    assert "behind\n" in text.partition("Ranks ")[2]
    assert "and 37 more groups" in text
    assert "and 9 more, in 63 lines" in text


def test_verbose_shows_every_symptom_frame_and_match(hang):
    short, full = text_of(hang()), text_of(hang(), verbose=True)
    for extra in (
        "#11",
        "streams.py:231",
        "optional thing",
        "met: the kernel matches",
        "lacked: a DeepEP frame",
    ):
        assert extra in full
        assert extra not in short


@pytest.mark.parametrize("verbose", [False, True])
@pytest.mark.parametrize("text", ["word " * 300, "x" * 900, "显存不足" * 100, "\x1b[2J" * 50, "`a b` " * 90])
def test_no_line_is_wider_than_80_columns(filled, text, verbose):
    report = filled(text, 7)
    report.diagnosis.command, report.diagnosis.sources = None, []  # These are never broken.
    for workaround in report.diagnosis.workarounds:
        workaround.source = None
    assert max(map(cell_len, text_of(report, verbose).splitlines())) <= 80


def test_the_command_pastes_as_it_was(hang):
    report = hang()
    words = [
        "--flag",
        "'a long value with spaces, " + "x" * 70 + "'",
        '"$HOME/a b"',
        *(f"--option-{n} {n}" for n in range(20)),
    ]
    report.diagnosis.command = "printf '%s\\n' " + " ".join(words)
    pasted = text_of(report).partition("\nRun ")[2].partition("\nNext ")[0]
    assert pasted.count("\n") > 3
    shown, original = (
        subprocess.check_output(["sh", "-c", script]) for script in (pasted, report.diagnosis.command)
    )
    assert shown == original


def test_says_when_no_fix_is_confirmed(hang):
    report = hang()
    assert "No fix is confirmed." not in text_of(report)
    report.diagnosis.workarounds[0].already_set = True
    assert "No fix is confirmed." in text_of(report)
    assert "already set: " in text_of(report)
    report.diagnosis.workarounds = []
    assert "No workaround is known." in text_of(report)


def test_shows_the_baseline_other_runs_and_skipped_files(hang):
    report = hang()
    report.differences = [Difference(name="tp_size", value="8", implicated=True)]
    report.other_runs = [
        OtherRun(outcome="crash", category="communication", summary="Port in use", leftover=True)
    ]
    report.skipped = [Skipped(file="a.bin", reason="binary")]
    text = text_of(report)
    assert "Baseline    tp_size: 8 (baseline: not shown), implicated" in text
    assert "Other runs  Port in use. A leftover of an earlier run." in text
    assert "Skipped     a.bin: binary" in text


def test_no_failure_says_what_was_read_and_why():
    report = Report(
        outcome="none", inputs=[InputFile(file="a.log", lines=1200)], notes=[Note(text="No error line.")]
    )
    assert text_of(report).startswith(
        "No failure found.\n\nRead        a.log (1,200 lines)\nWhy         No error line."
    )


def test_colour_only_on_a_terminal_that_wants_it(hang, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in on_a_terminal(hang())
    assert "\x1b" not in text_of(hang())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in on_a_terminal(hang())


def test_log_text_cannot_drive_the_terminal(filled, hang, monkeypatch):
    hostile = "[blink]a[/nope] :fire: \x1b]0;t\x07\x9b\r\u202e\udcff"
    assert all(line.isprintable() for line in text_of(filled(hostile), verbose=True).split("\n"))
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    report = hang()
    report.diagnosis.origin.evidence[0].text = hostile
    assert r"[blink]a[/nope] :fire: \x1b]0;t\x07\x9b\r\u202e\udcff" in on_a_terminal(report)
