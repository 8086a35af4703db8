import json

import pytest
import yaml

OWN = """\
schema_version: 1
id: team-widget-jam
title: The widget jammed
category: code-defect
requires:
  - event: {message: 'widget \\d+ jammed'}
workarounds:
  - {action: Oil it., status: untested}
examples:
  matches: ['RuntimeError: widget 7 jammed']
  misses: ['RuntimeError: widget 7 is slow']
"""

UNKNOWN = """\
[2026-01-14 12:10:42 TP1] Scheduler hit an exception: Traceback (most recent call last):
  File "/home/alice/src/sglang/srt/managers/scheduler.py", line 88, in run_batch
    self.step(batch)
  File "/home/alice/src/sglang/srt/layers/sprocket.py", line 12, in align
    raise RuntimeError(text)
RuntimeError: sprocket table slipped by 17 teeth (peer 10.2.3.4, token hf_abcdefghijklmnopqrstuvwxyz01234567)
"""


@pytest.fixture
def team(tmp_path):
    def write(text=OWN, name="own.yaml"):
        folder = tmp_path / "team"
        folder.mkdir(exist_ok=True)
        (folder / name).write_text(text)
        return folder

    return write


def test_the_shipped_catalog_passes(cli):
    done = cli("signatures", "test")
    assert (done.returncode, done.stdout.splitlines()[:-1]) == (0, [])
    assert done.stdout.endswith("all pass.\n")


def test_list_and_show_see_a_private_catalog(cli, team):
    listed = cli("signatures", "list", "WIDGET", env={"CRASHLENS_SIGNATURES": str(team())})
    assert listed.stdout.splitlines()[1].split()[:3] == ["team-widget-jam", "team", "code-defect"]
    shown = cli("signatures", "show", "team-widget-jam", "--signatures", team())
    assert "untested: Oil it." in shown.stdout and "own.yaml:2" in shown.stdout


def test_an_unknown_id_gets_a_suggestion(cli):
    done = cli("signatures", "show", "cuda-ilegal-address")
    assert done.returncode == 2 and "cuda-illegal-address" in done.stderr


def test_a_missing_folder_is_a_wrong_call(cli, tmp_path):
    assert cli("signatures", "test", "--signatures", tmp_path / "none").returncode == 2


def test_every_broken_file_is_named(cli, team):
    team(OWN.replace("title:", "titel:"))
    done = cli("signatures", "test", team("id: [", "other.yaml"))
    assert done.returncode == 1
    assert "own.yaml:3: titel: unknown key" in done.stdout and "other.yaml:" in done.stdout


def test_a_draft_is_redacted_passes_and_matches_elsewhere(cli, tmp_path):
    log, draft = tmp_path / "server.log", tmp_path / "draft.yaml"
    log.write_text(UNKNOWN)
    assert cli("signatures", "new", log, "--output", draft).returncode == 0
    text = draft.read_text()
    assert not any(private in text for private in ("alice", "10.2.3.4", "hf_abc"))
    assert cli("signatures", "test", draft).stdout == "1 signature, 1 example: all pass.\n"

    log.write_text(UNKNOWN.replace("17", "4096").replace("alice", "bob").replace("10.2.3.4", "10.9.9.9"))
    report = json.loads(cli("analyze", log, "--signatures", draft, "--format", "json").stdout)
    assert report["diagnosis"]["signature"] == yaml.safe_load(text)["id"]

    again = cli("signatures", "new", log, "--output", draft)
    assert (again.returncode, draft.read_text()) == (2, text)


def test_nothing_is_drafted_from_a_healthy_log(cli, tmp_path):
    (tmp_path / "server.log").write_text("[2026-01-14 12:10:42] The server is fired up and ready to roll!\n")
    done = cli("signatures", "new", tmp_path / "server.log")
    assert done.returncode == 2 and "shows no failure" in done.stderr
