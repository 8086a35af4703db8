PASTE = """
The crashing configuration, which I pass to the server:

cuda_graph_config:
  batch_sizes: [1, 2, ..., 128]   # dense
  enable_padding: false

speculative_config:
  decoding_type: MTP
backend: "pytorch"

And the stable one:

cuda_graph_config:
  enable_padding: true
enable_attention_dp: true
"""


def test_the_first_of_two_pasted_configs_holds(index):
    facts = index(PASTE, "issue.md")
    assert facts.value("cuda_graph_config.enable_padding") is False
    assert facts.get("cuda_graph_config.enable_padding").line == 5
    assert (facts.value("speculative_config.decoding_type"), facts.value("backend")) == ("MTP", "pytorch")
    assert facts.get("enable_attention_dp") is None


def test_a_config_file(values):
    found = values(
        """
        model: org/m
        api-key: hunter2
        tensor-parallel-size: 4
        kv_cache_config: {dtype: fp8, free_gpu_memory_fraction: 0.8}
        cuda_graph_config:
          batch_sizes:
          - 1
          - 8
        """,
        "config.yaml",
    )
    assert (found["model"], found["tp_size"], found["cuda_graph_config.batch_sizes"]) == ("org/m", 4, "1 8")
    assert found["kv_cache_config.free_gpu_memory_fraction"] == 0.8
    assert "hunter2" not in repr(found)


def test_other_yaml_is_not_a_config(values):
    assert values("kind: Pod\nmetadata:\n  name: x\n", "pod.yaml") == {}


def test_tags_and_aliases_stay_text_and_depth_is_bounded(values):
    deep = "".join(f"{' ' * depth}k:\n" for depth in range(1, 400))
    found = values(
        f"max_batch_size: !!python/object/apply:os.abort []\nmax_seq_len: *a\nmoe_config:\n{deep}", "c.yaml"
    )
    assert (found["max_batch_size"], found["max_seq_len"]) == ("!!python/object/apply:os.abort []", "*a")
    assert max(name.count(".") for name in found) <= 4
