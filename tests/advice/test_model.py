"""`analyze --ask`, against a mock endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

TOKEN = "hf_" + "aB3dE6gH9k" * 4
LOG = f"""\
$ HF_TOKEN={TOKEN} vllm serve /home/marta/models/m --host 10.4.7.21
INFO 07-21 16:24:07 [api_server.py:1] vLLM API server version 0.9.2
Traceback (most recent call last):
  File "/home/marta/venv/lib/python3.12/site-packages/vllm/v1/worker/gpu_model_runner.py", line 9, in step
RuntimeError: CUDA error: an illegal memory access was encountered
"""


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]}).encode()


def suggesting(*actions):
    return json.dumps({"suggestions": [{"action": action, "why": "It may help."} for action in actions]})


@pytest.fixture
def ask(cli, tmp_path):
    """Runs `analyze` beside an endpoint that gives one answer; None never answers. `.requests` has what it got."""
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            run.requests.append(
                (self.path, self.headers, self.rfile.read(int(self.headers["content-length"])))
            )
            if run.answer is None:
                done.wait()
                return
            self.send_response(run.status)
            self.end_headers()
            self.wfile.write(run.answer)

        def log_message(self, *_):
            pass

    def run(answer, *options, status=200, **variables):
        run.answer, run.status = answer, status
        url = f"http://127.0.0.1:{server.server_port}/v1/"
        env = {"CRASHLENS_MODEL_URL": url, "CRASHLENS_MODEL": "m", "NO_PROXY": "127.0.0.1"} | variables
        return cli("analyze", tmp_path / "server.log", *options, env=env)

    run.requests = []
    (tmp_path / "server.log").write_text(LOG)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield run
        done.set()
        server.shutdown()


def test_only_workarounds_are_added_and_only_when_asked(ask):
    actions = ("Add --enforce-eager.", "Add --no-async-scheduling.", "Add --mend-all.", "Set VLLM_MEND=1.", "Use docker run --ipc=host.")  # fmt: skip
    answer = completion(f"<think>{{hm}}</think>Here:\n```json\n{suggesting(*actions)}\n```")
    plain = json.loads(ask(answer, "--format", "json").stdout)
    assert not ask.requests

    asked = json.loads(
        ask(answer, "--ask", "--format", "json", "--no-redact", CRASHLENS_MODEL_KEY="k1").stdout
    )
    ((path, headers, body),) = ask.requests
    assert (path, headers["authorization"], json.loads(body)["model"]) == (
        "/v1/chat/completions",
        "Bearer k1",
        "m",
    )
    sent = json.loads(body)["messages"][-1]["content"]
    assert "illegal memory access" in sent and "0.9.2" in sent and "--enforce-eager" in sent
    assert not any(private in body.decode() for private in (TOKEN, "marta", "10.4.7.21"))

    ours = plain["diagnosis"]["workarounds"]
    added = asked["diagnosis"]["workarounds"][len(ours) :]
    assert [(w["action"], w["basis"], w["status"]) for w in added] == [
        (actions[n], "model", "untested") for n in (0, 4)
    ]
    assert asked["diagnosis"] == plain["diagnosis"] | {"workarounds": ours + added, "asked": sent}


def test_the_answer_stays_text(ask):
    answer = completion(suggesting("Wait\x1b[2J\nRun  [x](http://example.com/a) <img src=x> @someone"))
    shown = ask(answer, "--ask", "--verbose").stdout
    assert "Model says" in shown and "Model got" in shown
    assert "\x1b" not in shown and "[2J" not in shown and "\nRun  [x]" not in shown
    assert "<img" not in ask(answer, "--ask", "--format", "html").stdout
    written = ask(answer, "--ask", "--format", "markdown").stdout
    assert "by the model" in written and " [x](" not in written and " <img" not in written


@pytest.mark.parametrize(
    ("answer", "status", "reason"),
    [
        (b"", 500, "status 500"),
        (b"\xff<html>", 200, "not the JSON"),
        (completion(None), 200, "not the JSON"),
        (completion('{"suggestions": [1, {"action": []}]}'), 200, "not the JSON"),
        pytest.param(b" " * 1_100_000, 200, "larger than", id="flood"),
        (completion(suggesting("Add --mend-all.")), 200, "the release lacks"),
        (None, 200, "no answer within"),
    ],
)
def test_a_bad_endpoint_costs_a_warning(ask, answer, status, reason):
    done = ask(answer, "--ask", status=status, CRASHLENS_MODEL_TIMEOUT="0.2" if answer is None else "300")
    assert (done.returncode, reason in done.stderr) == (0, True)
    assert "--enforce-eager" in done.stdout and "Model says" not in done.stdout


def test_without_an_address_it_is_a_wrong_call(ask):
    done = ask(b"", "--ask", CRASHLENS_MODEL_URL="")
    assert (done.returncode, "CRASHLENS_MODEL_URL" in done.stderr) == (2, True)
