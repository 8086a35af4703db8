import pytest


@pytest.mark.parametrize(
    ("text", "engine", "command"),
    [
        ("(env) me@box:~$ A_B=1 python3 -m sglang.launch_server --model-path m --tp 2 > log 2>&1 &", "sglang",
         "A_B=1 python3 -m sglang.launch_server --model-path m --tp 2"),
        ("X=1 \\\nnumactl --interleave=all sglang serve \\\n  --model m \\ # why\n  --tp=2 | tee log", "sglang",
         "X=1 numactl --interleave=all sglang serve --model m --tp=2"),
        ("I run `vllm serve org/m -tp 2` and it dies.", "vllm", "vllm serve org/m -tp 2"),
        ("I use: vllm serve org/m -tp 2 --trust-remote-code but it dies", "vllm",
         "vllm serve org/m -tp 2 --trust-remote-code"),
        ("python -m vllm.entrypoints.openai.api_server --model m\n  --tensor_parallel_size 2\nnext", "vllm",
         "python -m vllm.entrypoints.openai.api_server --model m --tensor_parallel_size 2"),
        ("docker run --gpus all -v ~/m:/m \\\n vllm/vllm-openai:v0.8.3 --model /m -tp 2", "vllm",
         "docker run --gpus all -v ~/m:/m vllm/vllm-openai:v0.8.3 --model /m -tp 2"),
        ("trtllm-serve org/m --tp_size 2", "tensorrt-llm", "trtllm-serve org/m --tp_size 2"),
        ("python ktransformers/server/main.py --model_path m --tp 2", "ktransformers",
         "python ktransformers/server/main.py --model_path m --tp 2"),
        ("torchrun --nproc-per-node=2 run.py --tp 2", None, "torchrun --nproc-per-node=2 run.py --tp 2"),
        ("Command '['python', '-m', 'sglang.launch_server', '--tp', '2']' died", "sglang",
         "python -m sglang.launch_server --tp 2"),
        ("[2026-12-25 08:40:00] crashlens run: started process 7: python -m sglang.launch_server --tp 2", "sglang",
         "python -m sglang.launch_server --tp 2"),
        ("vllm serve $MODEL --tensor-parallel-size 2", "vllm", 'vllm serve "${MODEL}" --tensor-parallel-size 2'),
    ],
)  # fmt: skip
def test_launch_commands(values, text, engine, command):
    found = values(text, "issue.md")
    assert (found.get("engine"), found["command"], found["tp_size"]) == (engine, command, 2)


@pytest.mark.parametrize(
    "text",
    [
        "When I run vllm serve from the master node it fails.",
        "WARNING 07-01 10:11:23 [main.py:1] Please use `vllm serve org/m --port 1`.",
        "usage: vllm serve [model_tag] --help",
        '  File "/x/sglang/launch_server.py", line 14, in <module>',
        "./entry.sh: line 4: 28 Killed python3 -m sglang.launch_server --port ...",
        "docker run --entrypoint bash vllm/vllm-openai:latest -c 'ray start'",
    ],
)
def test_a_mention_or_a_fragment_is_no_command(values, text):
    assert "command" not in values(text, "issue.md")


def test_flag_forms_and_their_lines(index):
    facts = index("""
        NCCL_DEBUG=INFO vllm serve org/m \\
          --no-enable-prefix-caching --port 1 --port 2 --cuda-graph-sizes 1 2 4 \\
          --speculative-config '{"method": "mtp",
             "num_speculative_tokens": 5}' --seed -1 --max-model-len $LENGTH
    """)
    assert facts.value("enable_prefix_caching") is False
    assert [facts.value(name) for name in ("port", "cuda_graph_sizes", "seed")] == [2, "1 2 4", -1]
    assert facts.value("speculative_config.num_speculative_tokens") == 5
    assert facts.get("speculative_config.method").line == 3
    assert facts.value("env.NCCL_DEBUG") == "INFO"
    assert facts.get("max_model_len") is None


def test_the_command_that_works_is_not_mixed_in(values):
    text = "Crashes: `vllm serve org/m --port 1`\n\nWorks: `vllm serve org/m --port 1 --enforce-eager`\n"
    assert "enforce_eager" not in values(text, "issue.md")


def test_the_crashed_engines_command_is_chosen(values):
    text = """
        `vllm serve org/m --port 1` works, but `python -m sglang.launch_server --model org/m` gives
        ```
        Traceback (most recent call last):
          File "/x/sglang/srt/managers/scheduler.py", line 1, in run
        KeyError: 1
        ```
    """
    assert values(text, "issue.md")["command"] == "python -m sglang.launch_server --model org/m"


TWO_ENGINES = "`vllm serve org/m --port 1` and `python -m sglang.launch_server --model org/m` differ:\n"


def test_two_engines_launches_do_not_say_which_failed(values):
    assert "engine" not in values(TWO_ENGINES + "```\nKeyError: 1\n```\n", "issue.md")
    assert "engine" not in values("$ vllm serve org/m\n$ sglang serve --model org/m\nKeyError: 1\n")


def test_a_status_line_chooses_between_two_engines_launches(values):
    found = values(TWO_ENGINES + "```\n[2026-01-02 03:04:05 TP0] Load weight begin.\n```\n", "issue.md")
    assert (found["engine"], found["command"]) == ("sglang", "python -m sglang.launch_server --model org/m")


def test_secrets_in_a_command_are_taken_from_the_shell(values):
    found = values(
        "docker run -e HF_TOKEN=hunter2 vllm/vllm-openai --model m --api-key=hunter2 --max-log-len 1"
    )
    assert "hunter2" not in repr(found)
    assert 'HF_TOKEN="${HF_TOKEN:?}"' in found["command"]


def test_kubernetes_manifest(values):
    found = values(
        """
        containers:
          - name: server
            image: vllm/vllm-openai:latest
            args:
              - --model
              - org/m
              - "--tensor-parallel-size=4"
              - --max-model-len 8192
            env:
              - name: NCCL_P2P_DISABLE
                value: "1"
              - name: HF_TOKEN
                value: hunter2
        """,
        "pod.yaml",
    )
    assert found["command"] == "vllm serve --model org/m --tensor-parallel-size=4 --max-model-len 8192"
    assert (found["env.NCCL_P2P_DISABLE"], "hunter2" in repr(found)) == (1, False)


@pytest.mark.parametrize(
    "text",
    [
        'command: ["python3", "-m", "sglang.launch_server"]\nargs: ["--model", "m",\n  "--tp", "2"]\n',
        "entrypoint: python3 -m sglang.launch_server\ncommand: >\n  --model m\n  # --dp 2\n  --tp 2\nipc: host\n",
        "command:\n- /bin/sh\n- -c\n- |\n  cd /x\n  python3 -m sglang.launch_server --model m \\\n    --tp 2\n",
    ],
)
def test_manifest_forms(values, text):
    assert values(text, "pod.yaml")["command"] == "python3 -m sglang.launch_server --model m --tp 2"
