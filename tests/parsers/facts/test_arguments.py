def test_server_args_are_typed_and_cited(index):
    facts = index("""
        starting
        [2026-01-14 12:10:42] server_args=ServerArgs(model_path='/m/a, b', tokenizer_path='/m', tp_size=8, mem_fraction_static=0.85, quantization=None, disable_cuda_graph=False, cuda_graph_bs=[1, 2, 4], base_gpu_id=-1)
    """)
    assert {fact.name: fact.value for fact in facts} == {
        "engine": "sglang", "model": "/m/a, b", "tokenizer_path": "/m", "tp_size": 8, "mem_fraction_static": 0.85,
        "quantization": None, "disable_cuda_graph": False, "cuda_graph_bs": "1 2 4", "base_gpu_id": -1,
    }  # fmt: skip
    fact = facts.get("--tensor-parallel-size")
    assert (fact.file, fact.line, fact.weight, fact.source.number) == ("server.log", 2, 3, 2)


def test_server_args_as_a_dict(values):
    found = values(
        "server_args={'model_path': 'm', 'dp_size': 4, 'kt_weight_path': '/w', 'kt_method': 'FP8'}"
    )
    assert (found["dp_size"], found["engine"], found["ktransformers"]) == (4, "sglang", True)


def test_a_default_kt_method_is_not_ktransformers(values):
    found = values("server_args=ServerArgs(model_path='m', kt_weight_path=None, kt_method='AMXINT4')")
    assert found["ktransformers"] is False


def test_engine_config_line(values):
    found = values(
        "(EngineCore pid=2) INFO 07-26 00:50:46 [core.py:116] Initializing a V1 LLM engine (v0.24.0) with config: "
        "model='m', speculative_config=SpeculativeConfig(method='mtp', num_spec_tokens=3), dtype=torch.bfloat16, "
        "max_seq_len=4096, compilation_config={'mode': <CompilationMode.VLLM_COMPILE: 3>, 'passes': {}}, seed=0"
    )
    assert found["version.vllm"] == "0.24.0"
    assert found["speculative_config.num_speculative_tokens"] == 3
    assert found["speculative_config"] == "method=mtp, num_speculative_tokens=3"
    assert (found["max_model_len"], found["compilation_config.mode"], found["seed"]) == (
        4096,
        "VLLM_COMPILE",
        0,
    )


def test_an_unresolved_argument_gives_way_to_the_resolved_one(values):
    found = values("""
        INFO 08-29 09:57:09 api_server.py:441] args: Namespace(model='m', max_model_len=None, tensor_parallel_size=2)
        INFO 08-29 09:57:10 llm_engine.py:1] Initializing an LLM engine (v0.5.5) with config: model='m', max_seq_len=8192
    """)
    assert (found["max_model_len"], found["tp_size"]) == (8192, 2)


def test_a_benchmark_clients_namespace_is_not_the_servers(values):
    assert values("Namespace(backend='vllm', model='m', num_prompts=10)") == {}


def test_llm_args_on_the_next_line(values):
    found = values("""
        [12/07/2025-00:21:01] [TRT-LLM] [I] LLM Args:
        model='m' tensor_parallel_size=4 load_format=<LoadFormat.AUTO: 0> cuda_graph_config=CudaGraphConfig(batch_sizes=[1, 2], enable_padding=False) max_batch_size=32
    """)
    assert found["engine"] == "tensorrt-llm"
    assert (found["cuda_graph_config.enable_padding"], found["max_batch_size"]) == (False, 32)


def test_a_line_wrapped_in_a_paste(values):
    text = "```\nserver_args=ServerArgs(model_path='m', tp_si\nze=4, dp_size=2)\nother=1, more=2\n```\n"
    found = values(text, "issue.md")
    assert (found["tp_size"], found["dp_size"], "other" in found) == (4, 2, False)


def test_secrets_are_not_kept(values):
    found = values(
        "non-default args: {'api_key': ['hunter2'], 'hf_token': 'hunter2', 'max_num_batched_tokens': 8, "
        "'extra': {'aws_secret_access_key': 'hunter2', 'region': 'x'}, 'model': 's3://me:hunter2@bucket/m'}"
    )
    assert "hunter2" not in repr(found)
    assert (found["max_num_batched_tokens"], found["extra.region"]) == (8, "x")


def test_a_call_in_a_script(index):
    facts = index(
        """
        ```python
        from vllm import LLM
        llm = LLM(
            "org/model",
            # enforce_eager=True,
            tensor_parallel_size=2,
            max_model_len=args.length,
            speculative_config={"method": "ngram"},
        )
        params = SamplingParams(temperature=0)
        ```
        """,
        "issue.md",
    )
    assert {fact.name for fact in facts} == {
        "model", "tp_size", "speculative_config", "speculative_config.method", "engine",
    }  # fmt: skip
    assert (facts.get("tp_size").line, facts.value("engine")) == (6, "vllm")
