"""What to do about a tool that is missing or may not attach."""

import os
import shlex
import sys
from pathlib import Path

_INSTALL = {
    "py-spy": "run `pip install py-spy`",
    "gdb": "run `apt-get install gdb` or `dnf install gdb`",
    "cuda-gdb": ("put the CUDA toolkit's bin folder on PATH, or run `conda install -c conda-forge cuda-gdb`"),
    "nvidia-smi": "it comes with the driver; a container needs NVIDIA_DRIVER_CAPABILITIES=compute,utility",
    "dmesg": "run `apt-get install util-linux` or `dnf install util-linux`",
}
_CAP_SYS_PTRACE = 19

KERNEL_LOG = "run `sudo dmesg > dmesg.txt` on the host, and put that file into the folder"


def install(tool: str) -> str:
    return _INSTALL[tool]


def in_container() -> bool:
    markers = ("/.dockerenv", "/run/.containerenv")
    return "KUBERNETES_SERVICE_HOST" in os.environ or any(map(os.path.exists, markers))


def read_status(pid: int | str) -> dict[str, str]:
    """The fields of /proc/PID/status; none if the process is gone."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text(errors="replace").splitlines()
    except OSError:
        return {}
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def ptrace_scope() -> int:
    """Yama's restriction, as it binds this process: 0 where it does not."""
    try:
        scope = int(Path("/proc/sys/kernel/yama/ptrace_scope").read_text())
    except (OSError, ValueError):
        return 0
    capable = int(read_status("self").get("CapEff", "0"), 16) >> _CAP_SYS_PTRACE & 1
    return 0 if capable and scope < 3 else scope


def permit_ptrace(pid: int, roots: list[int]) -> str:
    """How to be allowed to attach to `pid`, a process of the server that `roots` stand for."""
    status = read_status(pid)
    if (tracer := status.get("TracerPid", "0")) != "0":
        return f"process {tracer} is attached to it; end that debugger or profiler first"
    owner = int(status.get("Uid", str(os.geteuid())).split()[0])
    return choose_ptrace_remedy(
        scope=ptrace_scope(),
        container=in_container(),
        foreign=owner != os.geteuid() and os.geteuid() != 0,
        command=shlex.join(["sudo", sys.executable, "-m", "crashlens", "collect", *map(str, roots)]),
    )


def choose_ptrace_remedy(*, scope: int, container: bool, foreign: bool, command: str) -> str:
    if scope >= 3:
        return "kernel.yama.ptrace_scope is 3, which forbids every attach: lower it and reboot the host"
    if foreign:
        return f"it belongs to another user: run as that user, or run `{command}`"
    if container:
        return (
            "give the container SYS_PTRACE (`docker run --cap-add SYS_PTRACE`, or "
            "`securityContext.capabilities.add: [SYS_PTRACE]` in Kubernetes) and collect as root; for a "
            "container that is running, use `docker exec --privileged -u 0`, or collect as root on its host"
        )
    if scope:
        return f"run `{command}`, or allow it for all with `sudo sysctl kernel.yama.ptrace_scope=0`"
    return f"run `{command}`"
