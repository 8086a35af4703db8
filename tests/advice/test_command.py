import shlex

import pytest

from crashlens.advice.command import apply
from crashlens.model.report import Change

SGLANG = "python -m sglang.launch_server"
EAGER = {"set": {"enforce_eager": True}}
ALLOC = "PYTORCH_CUDA_ALLOC_CONF"


@pytest.mark.parametrize(
    ("launch", "remedy", "command"),
    [
        (f"{SGLANG} --tp 8 --model m --tensor-parallel-size=8", {"set": {"tp": 4}}, f"{SGLANG} --tp-size 4 --model m"),
        ("vllm serve m -tp 8", {"set": {"tp_size": 4}}, "vllm serve m --tensor-parallel-size 4"),
        ("trtllm-serve m --tp_size 8", {"set": {"max_batch_size": 4}}, "trtllm-serve m --tp_size 8 --max_batch_size 4"),
        ("trtllm-serve m --tp_size 8", {"set": {"cuda_graph_config.enable_padding": True}}, None),
        ("trtllm-serve m --tp_size 8", {"set": {"disable_overlap_scheduler": True}}, None),
        (f"{SGLANG} --speculative-algo EAGLE --tp 2 --speculative-num-steps=3", {"unset": "speculative_*"},
         f"{SGLANG} --tp 2"),
        ("vllm serve m --enable_prefix_caching", {"set": {"enable_prefix_caching": False}},
         "vllm serve m --no-enable-prefix-caching"),
        (f"{SGLANG} --enable-torch-compile --tp 2", {"set": {"enable_torch_compile": False}}, f"{SGLANG} --tp 2"),
        ("""vllm serve m --speculative-config '{"method":"mtp","num_speculative_tokens":5}'""",
         {"set": {"speculative_config.num_speculative_tokens": 4}},
         """vllm serve m --speculative-config '{"method": "mtp", "num_speculative_tokens": 4}'"""),
        ("NCCL_P2P_DISABLE=0 vllm serve o/m", {"set": {"env.NCCL_P2P_DISABLE": 1}}, "NCCL_P2P_DISABLE=1 vllm serve o/m"),
        ("sudo docker run -e A_B=0 vllm/vllm-openai --model m", {"set": {"env.A_B": 1}},
         "sudo docker run -e A_B=1 vllm/vllm-openai --model m"),
        (f"export {ALLOC}=max_split_size_mb:128\nvllm serve o/m", {"set": {f"env.{ALLOC}": "expandable_segments:True"}},
         f"{ALLOC}=max_split_size_mb:128,expandable_segments:True vllm serve o/m"),
        (f"export {ALLOC}=x\nvllm serve o/m", {"unset": f"env.{ALLOC}"}, f"env -u {ALLOC} vllm serve o/m"),
        ("vllm serve o/m", {"action": "Upgrade."}, None),
        ("non-default args: {'model': 'm'}", {"set": {"enforce_eager": True}}, None),
    ],
)  # fmt: skip
def test_the_remedy_is_applied(advice, signature, launch, remedy, command):
    assert advice(launch, signature(remedy)).command == command


def test_input_stays_text(advice, signature):
    launch = "vllm serve o/m --served-model-name 'x; touch b' --port 1; touch c > d"
    command = advice(launch, signature(EAGER)).command
    assert shlex.split(command) == [*shlex.split(launch.partition("; touch c")[0]), "--enforce-eager"]


def test_a_later_remedy_is_named_where_the_first_is_no_flag(advice, signature):
    given = advice("vllm serve o/m", signature({"action": "Upgrade."}, {"set": {"enforce_eager": True}}))
    assert given.command == "vllm serve o/m --enforce-eager"
    assert "applied in the command" in given.workarounds[1].note


@pytest.mark.parametrize(
    ("script", "command"),
    [
        ("export CUDA_VISIBLE_DEVICES=2,3\nMODEL=/m/x\nvllm serve $MODEL", "CUDA_VISIBLE_DEVICES=2,3 vllm serve /m/x --enforce-eager"),
        ("export HF_TOKEN=hf_abcdefgh\nvllm serve o/m", 'HF_TOKEN="${HF_TOKEN:?}" vllm serve o/m --enforce-eager'),
        ("export A_B=redacted-value-1 TORCH_FR_BUFFER_SIZE=2\nvllm serve o/m", 'A_B="${A_B:?}" vllm serve o/m --enforce-eager'),
        ("vllm serve o/m --chat-template redacted-value-1", None),
        ('vllm serve o/m "$@"', None),
        ("#!/bin/bash\ncd /srv\nvllm serve ./m", None),
        ("cd /srv && vllm serve ./m", None),
        ("+ cd /srv\n+ vllm serve ./m", None),
        ("source /opt/new/bin/activate\nvllm serve o/m", None),
        ("if [ -f env.sh ]; then . env.sh; fi\nvllm serve o/m", None),
        ("conda activate new\nvllm serve o/m", None),
        ("module load cuda/12.8\nvllm serve o/m", None),
        ("export A_B=1\nunset A_B\nvllm serve o/m", None),
        ("# cd /srv\nvllm serve o/m\ncd /", "vllm serve o/m --enforce-eager"),
        ("$ cd /srv && source v/bin/activate\n(v) $ vllm serve ./m", "vllm serve ./m --enforce-eager"),
        ("vllm serve o/m --port 1 $MORE", None),
        ("MORE='--port 1'\nvllm serve o/m --async-scheduling $MORE", None),
        ("vllm serve o/m --port ${PORT:-8000}", None),
        ("vllm serve o/m -tp $(nvidia-smi -L | wc -l)", None),
        ("N=$(nproc)\nvllm serve o/m -tp $N", None),
        ("vllm serve o/m -tp `nproc`", None),
        ('vllm serve o/m --chat-template "line1\nline2"', None),
        ("vllm serve o/small --port 1 &\nvllm serve o/big --port 2", None),
        ("vllm serve o/small --port 1 &\nvllm serve o/big --port 2\nINFO non-default args: {'model': 'o/big'}",
         "vllm serve o/big --port 2 --enforce-eager"),
    ],
)  # fmt: skip
def test_the_command_is_the_scripts_own_or_none(advice, signature, script, command):
    assert advice(script, signature(EAGER)).command == command


def test_a_change_is_applied_to_arguments_and_environment():
    argv = [
        "/v/bin/vllm",
        "serve",
        "--enforce-eager",
        "m",
        "--api-key",
        "k",
        "--lora-modules",
        "a",
        "b c",
        "-tp",
        "2",
    ]
    change = Change(set={"tp_size": 1, "env.A_B": 0}, unset=["enforce_eager", "env.C"])
    changed = ["/v/bin/vllm", "serve", "m", *argv[4:9], "--tensor-parallel-size", "1"]
    assert apply(change, argv, {"C": "1", "D": "2"}) == (changed, {"A_B": "0", "D": "2"})
    assert apply(Change(set={"enforce_eager": True}), ["python", "own.py"], {}) is None
    assert apply(Change(set={"env.A_B": 0}), ["python", "own.py"], {}) == (["python", "own.py"], {"A_B": "0"})
