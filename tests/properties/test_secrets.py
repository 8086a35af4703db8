"""No planted secret reaches anything that is meant for publishing, wherever it stood and however it was wrapped."""

import re
import string
import tempfile
import zipfile
from pathlib import Path
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from crashlens.cli import analyze, triage
from tests.properties import changes, incidents
from tests.properties.seeded import examples, report_on, seeds, with_logs

# Each makes its value known as private wherever it is printed.
_ANYWHERE = (
    "hf_{}", "sk-{}", "Authorization: Bearer {}", "api_key='{}'", "HF_TOKEN={}", "https://svc:{}@localhost/v1",
    "https://hf.co/m?token={}", "{}@corp.example.com", "/home/{}/model",
)  # fmt: skip
# These tell it once, in a line that no report need quote. The value then turns up bare.
_DECLARATIONS = (
    "python -m sglang.launch_server --model-path m --api-key {} --tp 2",
    "vllm serve m --api-key={}",
    "export HF_TOKEN={}",
    "      OPENAI_API_KEY:   {}",
    "- name: HF_TOKEN\n  value: {}",
    'os.environ["WANDB_API_KEY"] = "{}"',
    "DB_PASSWORD={} vllm serve m",
    "[2026-03-02 09:00:00] server_args=ServerArgs(model_path='m', tp_size=2, api_key='{}')",
    "INFO 03-02 09:00:00 [utils.py:1] non-default args: {{'model': 'm', 'api_key': ['{}']}}",
)
_PIECE = 10  # A secret that was cut or broken over lines has still leaked.


def plant(name, random):
    """The incident with secrets in its origin, its symptoms, their frames and their neighbours."""
    secrets = []

    def secret():
        secrets.append("k7" + "".join(random.choices(string.ascii_letters + string.digits, k=32)))
        return secrets[-1]

    report = report_on(name)
    quotes = [
        *(report.diagnosis.origin.evidence if report.diagnosis else []),
        *report.symptoms,
        *report.noise,
    ]
    declared = secret()
    files = []
    for file in incidents.shipped()[name]:
        if file.kind != "log":
            files.append(file)
            continue
        lines = file.lines
        cited = {quote.line - 1 for quote in quotes if quote.file == file.name}
        for index in sorted({max(0, index - back) for index in cited for back in (0, 1, 2)}):
            if not re.search(r'File "|Traceback|Thread|^\W*$', lines[index]):
                # Some stand where a quotation is cut short.
                padding = " x" * random.choice([0, 0, random.randrange(380, 500)])
                lines[index] += (
                    f"{padding} {random.choice([declared, random.choice(_ANYWHERE).format(secret())])}"
                )
        home = f"/home/{secret()}/"
        lines = [
            *random.choice(_DECLARATIONS).format(declared).split("\n"),
            *(line.replace("/opt/", home) for line in lines),
        ]
        files.append(file.with_lines(lines))
    return files, secrets


def publish(files, random):
    """What the commands write, by file."""
    with tempfile.TemporaryDirectory() as top:
        cases, out = Path(top, "cases"), Path(top, "out")
        out.mkdir()
        incidents.write([file for file in files if "!/" not in file.name], cases / "a")
        for form in analyze.Format:
            analyze.analyze(
                [str(cases / "a")],
                form=form,
                output=str(out / f"report.{form}"),
                verbose=True,
                redact=True if form in ("text", "json") else None,
                bundle=str(out / "bundle.zip") if form == "html" else None,
            )
        for form in ("csv", random.choice(["markdown", "html", "jsonl", "json", "text"])):
            triage.triage([str(cases)], triage.Format(form), str(out / f"triage.{form}"), redact=True, jobs=1)
        with zipfile.ZipFile(out / "bundle.zip") as bundle:
            members = {f"bundle.zip!/{name}": name + bundle.read(name).decode() for name in bundle.namelist()}
        return members | {
            path.name: path.read_text("utf-8") for path in out.iterdir() if path.suffix != ".zip"
        }


def leaks(outputs, secrets):
    pieces = {secret[i : i + _PIECE] for secret in secrets for i in range(0, len(secret) - _PIECE, 4)}
    return [
        f"{name}: {text[max(0, at - 80) : at + 40]}"
        for name, text in outputs.items()
        for piece in sorted(pieces)
        if (at := text.find(piece)) >= 0
    ]


@examples(10)
@given(with_logs, st.tuples(*(st.sampled_from([*stage, None]) for stage in changes.STAGES[2:])), seeds)
def test_no_planted_secret_is_published(name, names, seed):
    random = Random(seed)
    files, secrets = plant(name, random)
    outputs = publish(changes.apply(filter(None, names), files, random), random)
    assert leaks(outputs, secrets) == []


def test_the_planted_secrets_would_be_quoted():
    files, secrets = plant("failed-assertion", Random(0))
    assert len(leaks({"report": incidents.analyze(files).model_dump_json()}, secrets)) > 5
