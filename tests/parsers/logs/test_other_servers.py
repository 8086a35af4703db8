"""Servers that print no Python traceback and have no signatures of their own."""

import pytest

from tests.diagnose.scenario import diagnose, origin_text


@pytest.mark.parametrize(
    ("text", "category", "quoted"),
    [
        (
            "main: loading model\nloader_init: failed to read magic\nmain: exiting due to model loading error\n",
            "model",
            "read magic",
        ),
        (
            '```\n{"timestamp":"2026-03-02T10:00:00Z","level":"ERROR","message":"CUDA out of memory"}\n```\n',
            "gpu-oom",
            "out of memory",
        ),
        (
            "### Bug\n\n```\n> POST /v1/completions HTTP/1.1\n< HTTP/1.1 400 Bad Request\n```\n",
            "request",
            "400",
        ),
        ("### Bug\n\nloading the experts\n\n非法指令 (核心已转储)\n", "native-crash", "非法指令"),
        ("[1]    4711 IOT instruction (core dumped)  python serve.py\n", "native-crash", "IOT"),
        (
            "-[Buffer commit]:1011: failed assertion `no encoder'\n[1] abort  serve\n",
            "native-crash",
            "no encoder",
        ),
    ],
    ids=["no level", "pasted JSON log", "curl", "translated shell", "zsh", "macOS"],
)
def test_the_failure_is_found(text, category, quoted):
    report = diagnose(text, name="case.txt")
    assert report.diagnosis.category == category
    assert quoted in origin_text(report)


def test_a_symbolised_ucx_backtrace_names_its_function():
    log = (
        "[node1:7 :0:9] Caught signal 11 (Segmentation fault: address not mapped to object at address (nil))\n"
        "==== backtrace (tid:      9) ====\n 0 0x0000000000049b8a poolAlloc<proxyOp>()  /src/utils.h:280\n"
    )
    frame = diagnose(log).diagnosis.origin.frames[0]
    assert (frame.function, frame.file, frame.line) == ("poolAlloc<proxyOp>", "/src/utils.h", 280)


def test_another_ranks_frame_above_a_heading_does_not_turn_the_log_round():
    log = (
        '[rank1]:   File "/opt/b.py", line 2, in wait\n[rank0]: Traceback (most recent call last):\n[rank1]:     work.wait()\n'
        '[rank0]:   File "/opt/a.py", line 7, in step\n[rank0]: KeyError: 7\n'
    )
    assert [frame.function for frame in diagnose(log).diagnosis.origin.frames] == ["step"]


def test_a_short_paste_that_a_person_calls_the_error_is_one():
    paste = "```\nthe page table has no room for this shard\n```\n"
    assert "page table" in origin_text(
        diagnose(f"### Bug\n\nIt stops with the following error:\n\n{paste}", name="issue.md")
    )
    assert (
        diagnose(f"### Question\n\nWhat does this line of the docs mean?\n\n{paste}", name="issue.md").outcome
        == "none"
    )
