import http.server
import threading
import time

import pytest

from crashlens.capture.recorder import watch


@pytest.fixture
def troubles(monkeypatch):
    """Serve these statuses in turn, and give the trouble that was seen after each."""
    monkeypatch.setattr(watch, "PERIOD_SECONDS", 0.001)
    monkeypatch.setattr(watch, "_RETRY_SECONDS", 0.001)

    def serve(*statuses):
        seen, stop = [], threading.Event()

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                assert self.path == "/health?deep=1"
                seen.append(health.trouble)
                if len(seen) > len(statuses):
                    stop.set()
                self.send_response([*statuses, 200][len(seen) - 1])
                self.send_header("Location", "/elsewhere")
                self.end_headers()

        with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
            health = watch.Health(f"http://127.0.0.1:{server.server_port}/health?deep=1")
            health.start(stop)
            for _ in range(len(statuses) + 1):
                server.handle_request()
        return seen[1:]

    return serve


def test_a_server_that_has_never_answered_is_still_starting(troubles):
    assert troubles(503, 503, 503, 503, 200) == [None] * 5


def test_three_failures_in_a_row_are_a_stall(troubles):
    assert troubles(200, 503, 503, 302, 503, 503, 500, 200) == [None] * 6 + ["status 500", None]


def test_silence_counts_from_the_last_output_or_from_a_resume(monkeypatch):
    began = time.monotonic()
    silence = watch.Watch(None, 30, lambda: began + 10)
    for elapsed, stall in [(39, None), (41, "no output for 30 s")]:
        monkeypatch.setattr(watch.time, "monotonic", lambda elapsed=elapsed: began + elapsed)
        assert silence.stall() == stall
    silence.restart()
    assert silence.stall() is None


def test_last_words_after_a_silence_are_no_recovery(monkeypatch):
    clock = {"now": 0.0, "output": 0.0}
    monkeypatch.setattr(watch.time, "monotonic", lambda: clock["now"])
    silence = watch.Watch(None, 300, lambda: clock["output"])
    clock.update(now=400)
    assert silence.stall()
    clock.update(now=600, output=401)
    assert not silence.stall() and not silence.recovered()
    clock.update(now=601, output=601)
    assert silence.recovered()
