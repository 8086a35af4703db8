def test_progress_lines_name_the_kernel_and_the_pid(data, read):
    (event,), left = read(data / "gpu-core" / "progress.txt")
    assert (event.type, event.process.pid, left) == ("CUDBG_EXCEPTION_WARP_ILLEGAL_ADDRESS", 1201, [])
    assert "tensorrt_llm::kernels::mtpUpdateHiddenStatesKernel" in event.kernel


def test_a_core_that_was_asked_for_is_no_fault(read):
    text = "[07:57:54.634674] coredump: Starting GPU coredump generation\n[07:57:54.641551] coredump: Writing ELF file to /c_7"
    assert read(text) == ([], [])
