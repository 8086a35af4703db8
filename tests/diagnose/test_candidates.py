import subprocess
import sys

import pytest

from tests.diagnose.scenario import diagnose, origin_text, ready, start, traceback, work


def crash(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return diagnose(done.stderr)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "try: open('/no/such/shard')\nexcept OSError as e: raise RuntimeError('load failed') from e",
            "FileNotFoundError",
        ),
        ("try: 1 / 0\nexcept Exception: raise RuntimeError('step failed')", "ZeroDivisionError"),
        ("try: {}['miss']\nexcept KeyError: int('x')", "ValueError"),
        ("import queue\ntry: queue.Queue().get_nowait()\nexcept queue.Empty: [].pop()", "IndexError"),
        ("try: import fast_kernels\nexcept ImportError: import slow_kernels", "slow_kernels"),
        (
            "try: 1 / 0\nexcept Exception as e: raise ExceptionGroup('tasks', [e]) from None",
            "ZeroDivisionError",
        ),
    ],
    ids=["cause", "context", "cache miss", "empty queue", "second import", "group"],
)
def test_a_chain_is_followed_inward_but_not_into_control_flow(code, expected):
    assert expected in origin_text(crash(code))


def test_the_wrapper_is_listed_as_a_symptom():
    report = crash("try: 1 / 0\nexcept Exception as e: raise RuntimeError('step failed') from e")
    assert [symptom.text for symptom in report.symptoms] == ["RuntimeError: step failed"]


def test_what_is_raised_over_a_lost_peer_is_no_origin():
    report = crash(
        "try: raise RuntimeError('Connection closed by peer [127.0.0.1]:4711')\n"
        "except RuntimeError as e: raise ValueError('the step did not finish') from e"
    )
    assert report.diagnosis.category == "unknown"


def test_a_failure_that_no_signature_knows_still_gets_its_line_and_category():
    diagnosis = crash("def scale(): raise ArithmeticError('odd scale')\nscale()").diagnosis
    assert (diagnosis.signature, diagnosis.category) == (None, "code-defect")
    assert diagnosis.origin.frames[0].function == "scale"


def test_a_wrapper_stands_in_for_the_origin_that_it_quotes():
    diagnosis = diagnose(
        "RuntimeError: Worker failed with error 'CUDA out of memory. Tried to allocate 2 GiB'"
    ).diagnosis
    assert (diagnosis.category, diagnosis.confidence) == ("gpu-oom", "medium")


def test_a_traceback_that_is_cut_before_its_message_has_no_category():
    cut = 'Traceback (most recent call last):\n  File "/opt/a.py", line 3, in step\n    go()\n  File "/opt/b.py", line 9, in go\n'
    assert diagnose(cut).diagnosis.category == "unknown"


def test_an_unknown_error_that_was_answered_with_400_is_the_requests_own():
    log = (
        "ERROR 03-02 10:00:00 [api.py:31] ValueError: odd order of turns\n"
        'INFO:     127.0.0.1:5000 - "POST /v1/chat/completions HTTP/1.1" 400 Bad Request\n'
    )
    report = diagnose(log)
    assert (report.outcome, report.diagnosis.category) == ("error", "request")


def test_the_line_of_a_long_message_that_tells_the_failure_is_quoted_first():
    log = (
        "torch.distributed.DistBackendError: NCCL error in: NCCLUtils.cpp:77, unhandled system error (run with NCCL_DEBUG=INFO for details)\n"
        "Last error:\nError while creating shared memory segment /dev/shm/nccl-aB3 (size 9637888)\n"
    )
    first, second = diagnose(log).diagnosis.origin.evidence[:2]
    assert (first.line, second.line) == (3, 1)
    assert "/dev/shm" in first.text


def test_asyncios_time_out_is_the_error_and_not_the_cancellation_inside_it():
    report = crash("import asyncio\nasyncio.run(asyncio.wait_for(asyncio.Event().wait(), 0.01))")
    assert "TimeoutError" in origin_text(report)


def test_a_childs_own_error_outranks_its_parents_report_of_it():
    report = crash("import subprocess, sys\nsubprocess.run([sys.executable, '-c', '1 / 0'], check=True)")
    assert "ZeroDivisionError" in origin_text(report)


def test_a_compilers_line_outranks_the_exception_that_sums_it_up():
    line = "/opt/kernels.py:606:42: error: Unsupported conversion from 'f8E4M3FN' to 'f16'"
    report = diagnose(f"{line}\n", traceback("RuntimeError: PassManager::run failed"))
    assert (origin_text(report), report.diagnosis.signature) == (line, "triton-lowering-failed")


def test_the_command_that_the_recorder_started_is_not_its_output():
    command = "sh -c 'test -e /x && echo \"!!!!!!! Segfault encountered !!!!!!!\"; true'"
    assert diagnose(f"[2026-03-02 10:00:00] crashlens run: started process 7: {command}\n").outcome == "none"


def test_a_recording_is_not_told_to_be_recorded():
    killed = "[2026-03-02 10:00:00] crashlens run: process 7 was killed by signal 11 (SIGSEGV)\n"
    assert not any("crashlens run -- " in step for step in diagnose(killed).diagnosis.next_steps)
    assert any(
        "crashlens run -- " in step
        for step in diagnose("Segmentation fault (core dumped)\n").diagnosis.next_steps
    )


@pytest.mark.parametrize(
    ("line", "category"),
    [
        ("/bin/sh: 1: vllm: not found", "environment"),
        (
            "./llama-server: /lib/libc.so.6: version `GLIBC_2.38' not found (required by ./llama-server)",
            "environment",
        ),
        ("bash: /opt/bin/vllm: /opt/bin/python: bad interpreter: No such file or directory", "environment"),
        (
            "[2026-06-02 08:03:00 +0000] [1] [ERROR] Worker (pid:8) was sent SIGKILL! Perhaps out of memory?",
            "host-resource",
        ),
        ("zsh: segmentation fault  ./llama-server -m a.gguf", "native-crash"),
    ],
)
def test_a_shells_or_a_launchers_only_line(line, category):
    report = diagnose(line + "\n")
    assert (report.outcome, report.diagnosis.category) == ("crash", category)


def test_the_name_that_a_client_asked_for_is_no_evidence():
    asked = "ERROR 06-02 08:02:05 [serving.py:1] The model `CUDA error: an illegal memory access was encountered` does not exist.\n"
    diagnosis = diagnose(asked).diagnosis
    assert diagnosis is None or diagnosis.category != "gpu-fault"


@pytest.mark.parametrize(
    ("line", "category"),
    [
        ("The NVIDIA driver on your system is too old (found version 11080).", "environment"),
        ("CUDBG_EXCEPTION_WARP_ILLEGAL_ADDRESS", "gpu-fault"),
    ],
)
def test_a_known_errors_bare_words_are_a_failure_only_where_the_log_ends_on_them(line, category):
    assert diagnose(start(), line + "\n").diagnosis.category == category
    assert diagnose(start(), line + "\n", ready(), work(20), work(30), work(40)).outcome == "none"
