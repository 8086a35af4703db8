from crashlens.parsers.dumps.symbols import shorten


def test_one_fault_for_all_threads_and_none_for_api_errors(data, read):
    (event,), left = read(data / "sanitizer.txt")
    assert (event.text, event.count, left) == ("Invalid __global__ write of size 2 bytes", 2, [])
    assert shorten(event.kernel) == "mtpUpdateHiddenStatesKernel"
    assert [frame[1:3] for frame in event.frames[:2]] == [("serve_kernels.cu", 13), ("ops.py", 21)]


def test_the_older_layout(read):
    (event,), _ = read("""
        ========= Invalid __shared__ read of size 4 bytes
        =========     at 0x70 in /src/scan.cu:31:void scan<float>(float *)
        =========     by thread (1,0,0) in block (0,0,0)
    """)
    assert (event.kernel, event.frames[0].line) == ("void scan<float>(float *)", 31)


def test_a_banner_is_not_a_report(read):
    assert read("========= Invalid configuration =========") == (
        [],
        ["========= Invalid configuration ========="],
    )
