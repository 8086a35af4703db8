"""Real analyses, as the terminal shows them: nothing twice, and nothing that crowds out the message."""

import io
import json
import zipfile

import pytest

import crashlens
from crashlens.model.report import Frame, Report, TimelineEntry
from crashlens.report import phrases
from crashlens.report.lanes import lay_out
from crashlens.report.markdown import render_markdown
from crashlens.report.terminal import print_report
from tests.diagnose.scenario import OOM, diagnose, died, ready, start, traceback, work


def screen(report, verbose=False):
    file = io.StringIO()
    print_report(report, file, verbose)
    return file.getvalue()


def test_the_line_that_noticed_a_hang_is_not_listed_again(samples):
    text = screen(crashlens.analyze(samples / "moe-all-to-all-hang"))
    assert text.count("Scheduler watchdog timeout") == 1
    assert "Ranks 0-7 all report it." in text


def test_a_symptom_keeps_its_message_rather_than_its_arguments(samples):
    text = " ".join(screen(crashlens.analyze(samples / "tcpstore-broken-pipe")).split())
    assert "SocketImpl(...): Connection reset by peer" in text


def test_a_containers_id_is_shortened_unless_verbose():
    name = "ab12" * 16 + "-json.log"
    report = diagnose(start(), died(5, 1, OOM), name=name)
    assert "ab12ab12ab12...-json.log:" in screen(report)
    assert name in screen(report, verbose=True)


def test_an_unnamed_frame_is_passed_over():
    frames = [Frame(function="??", file="libnpu.so"), Frame(function="allocate", file="liballoc.so")]
    assert phrases.main_frame(frames).function == "allocate"


def test_a_dump_without_a_time_is_drawn_after_the_start_and_before_its_symptoms():
    marks = [("origin", None), ("start", 0.0), ("ready", 5.0), ("symptom", 17.0)]
    entries = [TimelineEntry(role=role, offset=offset, file="a", text="x") for role, offset in marks]
    [lane] = lay_out(Report(outcome="hang", timeline=entries)).lanes
    assert [marks[index][0] for _, index in sorted(lane.marks)] == ["start", "ready", "origin", "symptom"]


def test_a_stop_from_outside_needs_no_workaround():
    report = diagnose(start(), ready(), work(20), traceback("KeyboardInterrupt"))
    assert "workaround" not in (screen(report) + render_markdown(report)).lower()


def test_markdown_gives_a_workarounds_link_once():
    body = render_markdown(diagnose("$ vllm serve org/model --port 8000\n", traceback(OOM)))
    assert body.count("vllm/issues/17939") == 1


@pytest.mark.parametrize(
    ("ending", "opening"), [("html", "<!"), ("md", "<!--"), ("json", "{"), ("txt", "Crash")]
)
def test_the_outputs_ending_picks_the_format(cli, samples, tmp_path, ending, opening):
    output = tmp_path / f"report.{ending}"
    cli("analyze", samples / "tcpstore-broken-pipe", "--output", output)
    assert output.read_text().startswith(opening)


def test_a_scrap_of_an_archive_is_an_error_and_no_clean_bill(cli, tmp_path):
    path = tmp_path / "incident.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.json", json.dumps(list(range(999))))
    path.write_bytes(path.read_bytes()[:300])
    done = cli("analyze", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert len(done.stderr.splitlines()) == 1
    assert "the archive ends inside this file" in done.stderr


def test_a_hangs_time_is_when_it_was_noticed(samples):
    lines = screen(crashlens.analyze(samples / "moe-all-to-all-hang")).splitlines()
    assert [line.split()[0] for line in lines if "02:24:07" in line] == ["Noticed"]


def test_a_glog_time_reads_as_a_date():
    diagnosis = diagnose(f"[E611 07:51:46.658000 alloc.cpp:7] {OOM}\n").diagnosis
    assert phrases.times(diagnosis) == ("06-11 07:51:46", None)
