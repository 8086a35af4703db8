def test_nvidia_smi(values):
    found = values("""
        | NVIDIA-SMI 570.195.03   Driver Version: 570.195.03   CUDA Version: 12.8 |
        |   0  NVIDIA H100 80GB HBM3          On  |   00000000:00:06.0 Off |     0 |
        | 1 NVIDIA H100 80GB HBM3 Off | 00000000:AC:00.0 Off | 0 |
        |    0   N/A  N/A             769      C   python                 1734MiB |
    """)
    assert found == {
        "gpu": "NVIDIA H100 80GB HBM3", "gpu_count": 2, "version.driver": "570.195.03", "version.cuda": "12.8",
    }  # fmt: skip


def test_gpus_in_environment_reports(values):
    check_env = values("GPU 0,1: NVIDIA L20\nGPU 2: NVIDIA A10\nGPU 0,1 Compute Capability: 8.9")
    assert (check_env["gpu"], check_env["gpu_count"]) == ("NVIDIA L20, NVIDIA A10", 3)
    assert values("GPU models and configuration: GPU 0: Tesla T4\nGPU 1: Tesla T4")["gpu_count"] == 2
    assert values("- GPU: 8 x H200", "issue.md") == {"gpu": "H200", "gpu_count": 8}


def test_lscpu(index):
    facts = index("""
        Model name:          Intel(R) Xeon(R) Platinum 8470
        Flags:               fpu vme avx2
                             amx_tile amx_int8
        NUMA node(s):        7
        NUMA node0 CPU(s):   0-51
        NUMA node2 CPU(s):
        NUMA node3 CPU(s):
        NUMA node4 CPU(s):
        NUMA node6 CPU(s):
    """)
    assert {fact.name: fact.value for fact in facts} == {
        "cpu": "Intel(R) Xeon(R) Platinum 8470", "cpu_flags": "fpu vme avx2 amx_tile amx_int8", "numa_nodes": 7,
        "numa_nodes_without_cpus": "2-4,6",
    }  # fmt: skip
    assert facts.get("numa_nodes_without_cpus").line == 6
