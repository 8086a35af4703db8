"""Pieces of logs."""

VLLM = "INFO 07-21 16:24:07 [api_server.py:1] vLLM API server version 0.11.0\n$ vllm serve org/m {}\n"
SGLANG = "sglang: 0.5.9\n$ python -m sglang.launch_server --model-path org/m {}\n"
RUNNER = "vllm/v1/worker/gpu_model_runner.py:step"


def failed(error, *frames):
    """Frames are `PATH:FUNCTION`, outermost first."""
    places = (frame.split(":") for frame in frames)
    lines = (f'  File "/v/lib/python3.12/site-packages/{path}", line 1, in {name}\n' for path, name in places)
    return f"Traceback (most recent call last):\n{''.join(lines)}{error}\n"
