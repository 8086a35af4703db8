"""The report as JSON, and the schema of that JSON."""

import json

from crashlens.model.report import Report


def render_json(report: Report) -> str:
    # ASCII only: it is right in any locale, and no control character reaches a terminal.
    return json.dumps(report.model_dump(), indent=2).replace("\x7f", "\\u007f") + "\n"


def render_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Report.model_json_schema()}
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    print(render_schema(), end="")
