"""Reports built by hand, so that the renderers are tested apart from the diagnosis."""

import pytest

from crashlens.model.report import Report


def _entry(role, rank, offset, line, text, label=None):
    time = f"2026-03-02 09:{10 + int(offset) // 60}:{int(offset) % 60:02}"
    excerpt = [{"line": line - 1, "text": "the line before"}, {"line": line, "text": text}]
    return {"role": role, "rank": rank, "label": label, "time": time, "offset": offset, "file": "server.log", "line": line, "text": text, "excerpt": excerpt}  # fmt: skip


def _hang(ranks=8, engine="sglang"):
    others = [rank for rank in range(ranks) if rank != 5]
    evidence = {
        "file": "gpu-node-0/pid4105/cuda-gdb.txt",
        "line": 12,
        "text": "0 - 0 Active finalizeKernelVecLoad()",
    }
    timeout = "Watchdog timeout (self.watchdog_timeout=300)"
    return Report.model_validate({
        "outcome": "hang",
        "diagnosis": {
            "signature": "moe-combine-spin", "category": "hang", "phase": "serving", "confidence": "high",
            "summary": "Hang while serving: rank 5 is behind, and the other ranks wait for it.",
            "time": "2026-03-02 09:40:00",
            "origin": {
                "rank": 5, "ranks": [5], "kernel": "finalizeKernelVecLoad", "evidence": [evidence],
                "process": {"host": "gpu-node-0", "pid": 4105, "label": "DP5"},
                "frames": [
                    {"function": "synchronize", "file": "/home/alice/venv/lib/python3.12/site-packages/torch/cuda/streams.py", "line": 231},
                    {"function": "process_batch", "file": "sglang/scheduler.py", "line": 90, "code": "copy_done.synchronize()"},
                ],
            },
            "reasons": [{"text": "Both samples of every rank agree.", "file": "server.log", "line": 7}],
            "cause": [{"text": "The combine kernel spins until every rank has finished its experts."}],
            "restart": {"verdict": "recurs"},
            "workarounds": [
                {"action": "Set `--max-running-requests 3200`", "status": "confirmed", "cost": "Lower peak throughput.", "source": "https://github.com/sgl-project/sglang/issues/30010"},
            ],
            "command": "HF_TOKEN=hf_abcdefghijklmnopqrstuvwxyz012345 python -m sglang.launch_server --model-path /models/big --tp 8 --dp-size 8 --json-model-override-args '{\"a\": \"b c\"}' --max-running-requests 3200",
            "next_steps": ["Run `crashlens collect --gpu` while it hangs."],
            "sources": ["https://github.com/sgl-project/sglang/issues/30010"],
            "matches": [
                {"signature": "moe-combine-spin", "result": "won", "met": [{"text": "the kernel matches"}]},
                {"signature": "other-spin", "result": "missed", "lacked": ["a DeepEP frame"]},
            ],
        },
        "symptoms": [{"text": f"{timeout} #{n}", "file": "server.log", "line": 900 + n, "count": len(others), "ranks": others} for n in range(12)],
        "noise": [{"text": "ImportError: optional thing", "file": "server.log", "line": 3}],
        "ranks": {"seen": list(range(ranks)), "expected": ranks, "groups": [
            {"ranks": others, "hosts": sorted({f"gpu-node-{rank // 8}" for rank in others}), "frame": "copy_done.synchronize()", "kernel": "moeA2ACombineKernel", "position": "grid 88412", "state": "waiting"},
            {"ranks": [5], "hosts": ["gpu-node-0"], "frame": "copy_done.synchronize()", "kernel": "finalizeKernelVecLoad", "position": "grid 88410", "state": "behind", "suspect": True, "evidence": evidence},
        ]},
        "timeline": [
            _entry("start", None, 0, 2, "server_args=ServerArgs(tp_size=8)"),
            _entry("ready", None, 200, 80, "The server is fired up and ready to roll!"),
            _entry("origin", 5, 1500, 800, evidence["text"]),
            *(_entry("symptom", rank, 1800 + rank / 50, 900 + rank, f"{timeout} on {rank}") for rank in others[:100]),
            _entry("stop", None, 1806, 2100, "Received sigquit from a child process."),
        ],
        "environment": {
            "engine": engine, "versions": {"sglang": "0.5.9", "torch": "2.9.1", "cudnn": "9.1.0.70"},
            "model": "/models/big", "gpu": "B200", "gpu_count": 8, "parallelism": {"tp": ranks},
            "command": "python -m sglang.launch_server --model-path /models/big --tp 8 --dp-size 8",
        },
        "fingerprint": "v1:3fa9c1d2e07b",
        "inputs": [{"file": "server.log", "lines": 2100}],
    })  # fmt: skip


@pytest.fixture(scope="session")
def hang():
    """Builds the report of a hang among this many ranks."""
    return _hang


@pytest.fixture(scope="session")
def filled():
    """Builds a report in which every free text is `text`, and every list has `length` items."""

    def build(text, length=1, engine=None):
        note = {"text": text, "file": text, "line": 1}
        frame = {"function": text, "file": text, "line": 1, "code": text}
        origin = {"rank": 0, "kernel": text, "process": {"host": text, "label": text}, "frames": [frame] * length, "evidence": [note] * length, "notes": [note] * length}  # fmt: skip
        symptoms = [note | {"label": text}] * length
        return Report.model_validate({
            "outcome": "crash",
            "diagnosis": {
                "signature": text, "category": "code-defect", "summary": f"Crash: {text}", "confidence": "low", "time": text,
                "origin": origin, "detected_at": origin, "reasons": [note] * length, "cause": [note] * length,
                "before": [note] * length, "restart": {"reason": text}, "command": text,
                "workarounds": [{"action": text, "status": "untested", "source": text, "cost": text, "note": text}] * length,
                "next_steps": [text] * length, "sources": [text] * length,
                "matches": [{"signature": text, "result": "won", "met": [note], "lacked": [text]}],
            },
            "symptoms": symptoms, "noise": symptoms,
            "ranks": {"groups": [{"ranks": [0], "hosts": [text], "frame": text, "kernel": text, "position": text, "state": text, "evidence": note}] * length},
            "other_runs": [{"outcome": "crash", "category": "unknown", "summary": text, "evidence": note}] * length,
            "timeline": [note | {"role": "origin", "label": text, "time": text, "offset": 0, "excerpt": [{"line": 1, "text": text}]}],
            "environment": {"engine": engine or text, "versions": {f"p{n}": text for n in range(length)}, "model": text, "gpu": text, "cpu": text, "command": text},
            "differences": [{"name": text, "value": text, "baseline": text, "file": text}] * length,
            "inputs": [{"file": text}] * length, "skipped": [{"file": text, "reason": text}] * length,
        })  # fmt: skip

    return build
