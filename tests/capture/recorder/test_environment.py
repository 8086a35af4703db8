from pathlib import Path

from crashlens.capture.recorder.environment import recorder_variables

FOLDER = Path("/data/capture")


def test_every_recorder_is_turned_on_and_none_can_kill_the_server():
    added = recorder_variables({}, FOLDER)
    assert added["PYTHONFAULTHANDLER"] == added["CUDA_ENABLE_COREDUMP_ON_EXCEPTION"] == "1"
    assert {"skip_abort", "skip_global_memory"} <= set(added["CUDA_COREDUMP_GENERATION_FLAGS"].split(","))
    assert added["TORCH_FR_DUMP_TEMP_FILE"].startswith("/data/capture/")
    assert "CUDA_ENABLE_USER_TRIGGERED_COREDUMP" not in added


def test_the_users_settings_hold_under_any_of_their_names():
    own = {"PYTHONFAULTHANDLER": "", "CUDA_COREDUMP_FILE": "mine", "TORCH_NCCL_TRACE_BUFFER_SIZE": "0"}
    assert not recorder_variables(own, FOLDER).keys() & {*own, "TORCH_FR_BUFFER_SIZE"}


def test_cuda_cores_can_be_turned_off():
    assert not [
        name
        for name in recorder_variables({"CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "0"}, FOLDER)
        if "CUDA" in name
    ]


def test_without_a_folder_no_dump_is_asked_for():
    assert recorder_variables({}, None).keys() == {"PYTHONFAULTHANDLER", "PYTHONUNBUFFERED"}


def test_a_new_pytorch_gets_no_name_that_it_would_warn_of(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [str(tmp_path)])
    assert "TORCH_NCCL_TRACE_BUFFER_SIZE" in recorder_variables({}, FOLDER)
    (tmp_path / "torch-2.11.0+cu130.dist-info").mkdir()
    assert "TORCH_NCCL_TRACE_BUFFER_SIZE" not in recorder_variables({}, FOLDER)
