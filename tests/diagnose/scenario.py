"""Small logs for the reasoning tests, in the shapes that SGLang prints."""

from crashlens.catalog.loader import load_catalog
from crashlens.pipeline import examine_texts

PEER_GONE = "RuntimeError: [gloo/transport/tcp/pair.cc:547] Connection closed by peer [127.0.0.1]:4711"
OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered"
SIGQUIT = "Received sigquit from a child process. It usually means the child failed."


def say(second, text, rank=None):
    tag = "" if rank is None else f" TP{rank}"
    return f"[2026-03-02 {10 + second // 3600}:{second // 60 % 60:02}:{second % 60:02}{tag}] {text}\n"


def start(second=0, tp=2):
    return say(second, f"server_args=ServerArgs(model_path='/models/m', tp_size={tp})")


def ready(second=10):
    return say(second, "The server is fired up and ready to roll!")


def work(second, rank=0, running=3):
    batch = f"Decode batch. #running-req: {running}, token usage: 0.42, gen throughput (token/s): 80.0, #queue-req: 1"
    return say(second, batch, rank) + say(
        second, 'INFO:     127.0.0.1:5000 - "POST /generate HTTP/1.1" 200 OK'
    )


def traceback(error, *functions):
    frames = "".join(
        f'  File "/opt/serve/{name}.py", line 7, in {name}\n    step()\n'
        for name in functions or ("event_loop", "forward")
    )
    return f"Traceback (most recent call last):\n{frames}{error}\n"


def died(second, rank, error):
    return say(second, "Scheduler hit an exception: " + traceback(error), rank)


def diagnose(*parts, name="server.log", **files):
    texts = [(name, "".join(parts))] if parts else []
    texts += [(f"{key}.log", text) for key, text in files.items()]
    return examine_texts(texts, load_catalog()).report


def origin_text(report):
    return report.diagnosis.origin.evidence[0].text
