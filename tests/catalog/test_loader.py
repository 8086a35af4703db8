import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import crashlens
from crashlens.catalog.loader import load_catalog

OURS = """\
schema_version: 1
id: our-quota
title: The team's quota service refused the job
category: configuration
requires:
  - event: {message: 'quota service said no'}
examples:
  matches: ["RuntimeError: quota service said no"]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team" / "quota.yaml").write_text(OURS)
    (tmp_path / "server.log").write_text("RuntimeError: quota service said no\n")
    return tmp_path


def test_a_private_catalog_adds_to_the_shipped_one(folder, monkeypatch):
    assert (
        crashlens.analyze(folder / "server.log", signatures=folder / "team").diagnosis.signature
        == "our-quota"
    )
    assert "our-quota" not in load_catalog().ids
    monkeypatch.setenv("CRASHLENS_SIGNATURES", str(folder / "team"))
    assert load_catalog([str(folder / "team")]).get("our-quota").component == "team"


def test_a_private_signature_replaces_a_shipped_one_with_its_id(folder):
    (folder / "team" / "quota.yaml").write_text(OURS.replace("our-quota", "cuda-illegal-address"))
    assert load_catalog([str(folder / "team")]).get("cuda-illegal-address").category == "configuration"


@pytest.mark.parametrize(
    "encode",
    [
        lambda t: t.encode("utf-8-sig"),
        lambda t: t.encode("utf-16"),
        lambda t: t.replace("\n", "\r\n").encode(),
    ],
)
def test_a_file_saved_on_windows_loads(folder, encode):
    (folder / "team" / "quota.yaml").write_bytes(encode(OURS))
    assert "our-quota" in load_catalog([str(folder / "team")]).ids


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("category: configuration", "category: nonsense", r"quota\.yaml:4: category"),
        ("category:", "categroy:", r"quota\.yaml:4: categroy: unknown key"),
        ("said no'}", "said (no'}", r"quota\.yaml:6: .*bad pattern"),
        ("said no'}", "said no'", r"quota\.yaml:\d: not valid YAML"),
        (
            "category: configuration",
            "refines: nothing",
            r"quota\.yaml:2: refines: there is no signature nothing",
        ),
        ("category: configuration", "title: Again", r"quota\.yaml:4: `title` is given twice"),
        ("schema_version: 1", "schema_version: 2", r"quota\.yaml:1: .*newer crashlens"),
        ("category: configuration", "category: " + "[" * 100_000, r"quota\.yaml:4: .*nesting"),
        ("category: configuration", "category: !!python/name:os.system", r"quota\.yaml:4: not valid YAML"),
        (OURS, "", r"quota\.yaml:1: expected a signature"),
    ],
    ids=range(10),
)
def test_a_broken_signature_gets_its_file_line_and_cause(folder, old, new, expected):
    (folder / "team" / "quota.yaml").write_text(OURS.replace(old, new))
    with pytest.raises(crashlens.InputError, match=expected):
        load_catalog([str(folder / "team")])


def test_an_id_may_be_used_once(folder):
    (folder / "team" / "second.yaml").write_text(OURS)
    with pytest.raises(
        crashlens.InputError, match=r"second\.yaml:2: the id our-quota is taken by .*quota\.yaml:2"
    ):
        load_catalog([str(folder / "team")])


def test_an_empty_catalog_is_an_error(tmp_path):
    with pytest.raises(crashlens.InputError, match="holds no signatures"):
        load_catalog([str(tmp_path)])


def test_a_runaway_pattern_is_timed_out_and_named(folder):
    (folder / "team" / "quota.yaml").write_text(OURS.replace("'quota service said no'", "'(a|aa)+b$'"))
    (folder / "server.log").write_text("RuntimeError: " + "a" * 200 + "bc\n")
    report = crashlens.analyze(folder / "server.log", signatures=folder / "team")
    assert report.diagnosis.category == "code-defect"
    assert "our-quota" in report.skipped[0].reason and "timed out" in report.skipped[0].reason


def test_the_cache_is_never_required(folder, cli):
    def title(cache):
        arguments = "analyze", folder / "server.log", "--signatures", folder / "team", "--format", "json"
        done = cli(*arguments, env={"XDG_CACHE_HOME": str(cache)})
        return crashlens.Report.model_validate_json(done.stdout).diagnosis.title

    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(title, [folder / "cache"] * 2))) == 1
    [stored] = (folder / "cache" / "crashlens").glob("catalog-*")
    stored.write_bytes(stored.read_bytes()[:-1000] + os.urandom(1000))
    assert "quota" in title(folder / "cache")
    (folder / "team" / "quota.yaml").write_text(OURS.replace("The team's", "Our own"))
    assert title(folder / "cache").startswith("Our own")
    assert title(folder / "server.log" / "not-a-folder").startswith("Our own")
