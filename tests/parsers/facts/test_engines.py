import pytest


def traceback(*paths):
    frames = "".join(f'  File "{path}", line 1, in f\n' for path in paths)
    return f"Traceback (most recent call last):\n{frames}KeyError: 1\n"


@pytest.mark.parametrize(
    ("text", "engine"),
    [
        (traceback("/x/vllm/model_executor/layers/linear.py", "/x/sglang/srt/models/llama.py"), "sglang"),
        (traceback("/envs/sglang/lib/site-packages/vllm/v1/engine/core.py"), "vllm"),
        (traceback("/src/ktransformers/venv/sglang/srt/managers/scheduler.py"), "sglang"),
        (traceback("/src/ktransformers/ktransformers/operators/experts.py"), "ktransformers"),
        (traceback("/x/tensorrt_llm/_torch/pyexecutor/py_executor.py"), "tensorrt-llm"),
        (traceback("/x/lmdeploy/pytorch/engine/engine.py"), "lmdeploy"),
        (traceback("/envs/vllm/lib/python3.12/site-packages/torch/nn/modules/module.py"), None),
        ("[pip3] sglang==0.4.1\nvLLM Version: 0.8.5\n" + traceback("/x/vllm/engine/llm_engine.py"), "vllm"),
        ("sglang: 0.4.3\nvllm: 0.7.2\n", "sglang"),
        ("sglang        0.4.3\nvllm          0.7.2\n", None),
        ("See https://github.com/vllm-project/vllm/blob/main/vllm/v1/engine/core.py for how.", None),
        ("Process 7: sglang::scheduler_TP0\nPython v3.11.14 (/usr/bin/python3.11)\n", "sglang"),
    ],
)
def test_engine(values, text, engine):
    assert values(text, "issue.md").get("engine") == engine
