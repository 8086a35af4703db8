import json
from pathlib import Path

import jsonschema

from crashlens.model.report import Report
from crashlens.report.json import render_json, render_schema

SCHEMA = Path(__file__).parents[2] / "docs" / "report.schema.json"
FIRST_RELEASE = Path(__file__).parent / "data" / "report-v1.json"


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_published_schema_is_current():
    assert json.loads(SCHEMA.read_text()) == json.loads(render_schema()), (
        "run: python -m crashlens.report.json > docs/report.schema.json"
    )


def test_every_field_is_documented():
    schema, page = json.loads(render_schema()), SCHEMA.with_name("report.md").read_text()
    fields = {name for part in [schema, *schema["$defs"].values()] for name in part["properties"]}
    assert {name for name in fields if f"`{name}`" not in page} == set()


def test_a_report_is_ascii_and_follows_the_schema(filled):
    text = render_json(filled("显存 \x1b\x7f\x9b\udcff"))
    assert all(line.isascii() and line.isprintable() for line in text.split("\n"))
    jsonschema.validate(json.loads(text), json.loads(SCHEMA.read_text()))


def test_a_version_1_report_still_opens_and_loses_nothing():
    """Never write this fixture anew: it stands for the reports that users have stored."""
    old = json.loads(FIRST_RELEASE.read_text())
    jsonschema.validate(old, json.loads(SCHEMA.read_text()))
    assert holds(json.loads(render_json(Report.model_validate(old))), old)
