"""Finds who and where: e-mail addresses, user names, host names and IP addresses."""

import re
from collections.abc import Iterator

from crashlens.redact.rules import Rule, Span, value_of

# Names that identify nobody. Replacing them everywhere would also wreck paths and messages.
_ORDINARY = frozenset(
    """localhost localdomain ip6-localhost ip6-loopback host.docker.internal none null true false unknown auto
    default root user users admin ubuntu debian centos ec2-user azureuser jovyan runner docker nobody git app
    shared public local linuxbrew host hostname node nodes server client master main head leader worker workers
    router proxy service container pod device cpu gpu cuda nccl gloo rank ray vllm sglang trtllm tensorrt
    ktransformers torch pytorch python python3 triton nvidia model models data cache logs log test tests work
    workspace code src lib bin tmp opt engine scheduler prefill decode kernel error warning info debug config
    conda miniconda3 anaconda3 venv huggingface transformers flashinfer deepseek qwen llama str int self args
    the and not is to with name address port http https tcp eth0 memory serve inference""".split()  # noqa: SIM905
)
# Where engines, libraries and models are published.
_PUBLIC = tuple(
    """github.com githubusercontent.com github.io gitlab.com huggingface.co hf.co hf-mirror.com modelscope.cn
    pytorch.org python.org pypi.org pythonhosted.org readthedocs.io nvidia.com nvcr.io amd.com intel.com
    vllm.ai sglang.ai sglang.io lmsys.org ray.io flashinfer.ai kvcache.ai triton-lang.org openai.com
    pydantic.dev numpy.org kubernetes.io k8s.io docker.com docker.io ghcr.io quay.io schedmd.com kernel.org
    gnu.org sourceware.org llvm.org man7.org open-mpi.org hiascend.com arxiv.org stackoverflow.com
    apache.org ubuntu.com debian.org anaconda.org astral.sh w3.org""".split()  # noqa: SIM905
)
_PRIVATE_ENDINGS = ("internal", "local", "localdomain", "lan", "corp", "svc", "intranet", "intra", "cluster")
_PUBLIC_ENDINGS = (
    "com",
    "net",
    "org",
    "edu",
    "gov",
    "io",
    "ai",
    "cn",
    "cloud",
    "dev",
    "de",
    "fr",
    "uk",
    "jp",
    "kr",
    "ch",
    "ca",
    "ru",
    "eu",
    "example",
)
_FILE_ENDINGS = (
    ".py",
    ".cc",
    ".cpp",
    ".cu",
    ".cuh",
    ".h",
    ".hpp",
    ".c",
    ".so",
    ".rs",
    ".go",
    ".log",
    ".txt",
    ".md",
)


def is_name(value: str) -> bool:
    """Whether a would-be host or user name can identify anyone."""
    name = value.lower()
    return (
        len(name) > 1
        and name not in _ORDINARY
        and not (name.replace(".", "").isdigit() and len(name) < 6)
        and not re.fullmatch(r"(?:rank|tp|dp|pp|ep|cuda|gpu)\d+|[\d.]+\.\d+|[0:.]+1?|redacted-\w+-\d+", name)
        and not name.endswith(_FILE_ENDINGS)
        and not f".{name}".endswith(tuple(f".{domain}" for domain in _PUBLIC))
    )


def is_internal(host: str) -> bool:
    """Whether a URL's host can only be reached from inside an organisation."""
    labels = host.lower().split(".")
    return len(labels) == 1 or labels[-1].isdigit() or bool({*labels} & {*_PRIVATE_ENDINGS})


def _named(match: re.Match[str]) -> bool:
    return is_name(value_of(match))


def _machine_like(match: re.Match[str]) -> bool:
    """For places where an ordinary word may stand as well."""
    name = value_of(match)
    return is_name(name) and name[0].isalpha() and any(c.isdigit() or c == "-" for c in name)


def _setting(match: re.Match[str]) -> bool:
    """`host=args.host` and `host=host_name` are source code."""
    name = value_of(match)
    code = "_" in name or name.startswith(("self.", "args.", "os.", "config.", "envs.", "socket."))
    return is_name(name) and not code and match.string[match.end() : match.end() + 1] not in ("(", "=")


def _domain(match: re.Match[str]) -> bool:
    """Tells `db.prod.internal` from `threading.local` and `scipy.io`."""
    name, after = match[1], match.string[match.end() : match.end() + 2]
    labels = name.lower().split(".")
    ending = labels[-1]
    if ending not in _PRIVATE_ENDINGS + _PUBLIC_ENDINGS or after[:1] in ("(", "_") or not is_name(name):
        return False
    if labels[0] in ("self", "torch", "ray", "vllm", "sglang", "model", "os") or labels[-2].isdigit():
        return False
    if ending == "dev" and name[0].isdigit():
        return False
    port = after[:1] == ":" and after[1:].isdigit()
    return port or ending in ("com", "org", "edu", "gov") or len(labels) > 2 or not labels[0].isalpha()


def _ipv4(match: re.Match[str]) -> bool:
    """Four numbers are an address unless they are loopback, a mask, or stand where a version would."""
    parts = match[1].split(".")
    first = int(parts[0])
    if first in (0, 127, 255) or any(int(part) > 255 or (part[0] == "0" and part != "0") for part in parts):
        return False
    before = match.string[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2].lower()
    after = match.string[match.end() : match.end() + 8]
    if re.match(r":\d|<\d|\]:\d", after) or before.endswith("://") or match[1].startswith("192.168."):
        return True
    if re.search(r"(?:\bip|addr|address|host|peer|node)\W{0,4}$", before):
        return True
    if re.match(r"\+\w|\.(?:post|dev|rc)|-(?:py|cp)\d|\.dist-", after):
        return False
    package = r"(?:version|\bver|cudnn|cublas|cufft|curand|cusolver|cusparse|nccl|tensorrt|nvidia|opencv|cann|rocm|driver)"
    if re.search(rf"(?:[=<>~!]=|\.so\.|{package}[\w.-]{{0,30}}(?: version)?[\s:='\"(|/]*)$", before):
        return False
    # A row of `pip list`. No package is at version 10.x or 172.x but those named above.
    return first > 30 or first == 10 or not re.fullmatch(r"(?:\[\w+\] )?[a-z][\w.-]* {2,}", before)


def _ipv6(match: re.Match[str]) -> bool:
    import ipaddress

    try:
        address = ipaddress.IPv6Address(match[1])
    except ValueError:
        return False
    # C++ has `c10::Add` and `face::dead`; a real address begins with a full group of 2xxx, 3xxx or fxxx.
    first = match[1].partition(":")[0]
    return (
        len(first) == 4
        and first[0] in "23fF"
        and not first.isalpha() | address.is_loopback
        or first.lower() in ("fdab", "fdaa")
    )


_HOST = r"[A-Za-z0-9](?:[\w.-]{0,251}[A-Za-z0-9])?"
_USER = r"[^\s/\\:;,'\"`<>()\[\]{}$*|&=]{1,64}+"
_QUOTE = r"""\\?["']?"""
_RULES = (
    Rule(
        "email",
        ("@",),
        r"(?<![\w.+%-])([\w.+%-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+)(?![\w-]|:[~/])",
        lambda match: not match[1].startswith("git@") and not match[1].endswith((".service", *_FILE_ENDINGS)),
    ),
    Rule("ip", (".",), r"(?<![A-Za-z0-9])(?<!\d\.)(\d{1,3}+(?:\.\d{1,3}+){3})(?![A-Za-z0-9]|\.\d)", _ipv4),
    Rule("ip", (":",), r"(?<![\w:])([23fF][0-9a-fA-F]{3}(?::[0-9a-fA-F]{0,4}+){2,7})(?!\w)", _ipv6),
    Rule(
        "user",
        ("/home", "/user", "/u/", "/scratch/", "/people/"),
        rf"(?:/(?:home\d?|homes|Users|people)|(?<![\w.])/(?:u|scratch)|(?<!api\.github\.com)/users)/({_USER})",
        lambda match: _named(match) and not match[1].startswith("."),
    ),
    Rule("user", ("\\users\\",), rf"(?i:\\users)\\{{1,2}}+({_USER})", _named),
    Rule("user", ("torchinductor_", "pytest-of-"), r"/(?:torchinductor_|pytest-of-)([\w.-]{1,64}+)", _named),
    Rule(
        "user",
        ("user", "logname"),
        rf"\b(?:(?:SLURM_JOB_|SUDO_)?USER|USERNAME|LOGNAME|UserId|username){_QUOTE}[=:] ?{_QUOTE}([\w.-]{{1,64}}+)",
        _setting,
    ),
    Rule("user", ("@",), r"://([\w.%-]{1,64}+)(?::[^\s/]{0,512})?@", _named),
    # A shell's prompt, and an argument of ssh or scp.
    Rule(
        "user",
        ("@",),
        rf"(?<![\w.+%/-])([A-Za-z][\w.-]{{0,31}}+)@{_HOST}(?::[~/]| [~/\w]{{1,64}}+\][$#]|:? ?[$#%] )",
        _named,
    ),
    Rule("host", ("@",), rf"\w@({_HOST})(?::[~/]| [~/\w]{{1,64}}+\][$#]|:? ?[$#%] )", _named),
    Rule("user", ("ssh", "scp"), r"\b(?:ssh|scp) (?:-\w \S{1,99} ){0,4}([\w.-]{1,32}+)@", _named),
    Rule(
        "host", ("ssh", "scp"), rf"\b(?:ssh|scp) (?:-\w \S{{1,99}} ){{0,4}}[\w.-]{{1,32}}+@({_HOST})", _named
    ),
    Rule(
        "host",
        ("://",),
        rf"\b(?!(?:ipc|file|unix|inproc)://)\w{{1,12}}+://(?:[^\s/]{{1,600}}@)?({_HOST})",
        _named,
    ),
    Rule("host", (".",), r"(?<![\w.-])((?:[A-Za-z0-9-]{1,63}+\.){1,10}[a-z]{2,11}+)(?![\w-]|\.\w)", _domain),
    Rule("host", ("ip-",), r"(?<![A-Za-z0-9-])(ip-\d{1,3}-\d{1,3}-\d{1,3}-\d{1,3})(?!\d)"),
    # NCCL's `host:pid:tid [0]`, then Open MPI's and UCX's `[host:pid]`.
    Rule("host", (" nccl ",), rf"(?<![\w.-])({_HOST}):\d{{1,9}}:\d{{1,9}} \[\d", _named),
    Rule(
        "host",
        ("[",),
        rf"(?:^|(?<=[\s\]]))\[({_HOST}):\d{{3,9}} {{0,4}}(?::\d{{1,9}} {{0,4}}){{0,2}}\]",
        _named,
    ),
    Rule("host", ("]:", "<"), rf"(?:\[({_HOST})\]:\d{{2,5}}|(?<![\w.-])({_HOST})<\d{{2,5}}>)", _machine_like),
    Rule("host", ("(",), rf"""\(['"]?({_HOST})['"]?, \d{{4,5}}\)""", _machine_like),
    Rule(
        "host",
        (":",),
        rf"(?<![\w./-])({_HOST}):\d{{4,5}}(?![\w:])",
        lambda m: _machine_like(m) and "." not in m[1],
    ),
    Rule(
        "host",
        ("host", "addr", "node", "pod", "endpoint"),
        r"(?<![A-Za-z0-9])(?i:host(?:_?name|_ip)?|(?:master|init|head|parallel|leader|ray|server)[_-]addr(?:ess)?"
        r"|node_?(?:name|list)|pod_?name|rdzv[_-]endpoint)"
        rf"(?:{_QUOTE}(?:=|: |  {{1,12}}: ){_QUOTE})({_HOST})",
        lambda m: _setting(m) and (m.string[m.start(1) - 1] != " " or _machine_like(m) or "  : " in m[0]),
    ),
    Rule(
        "host",
        ("--",),
        rf"(?<!\S)--[\w-]{{0,30}}(?:host|hostname|addr|address|endpoint|nodelist)[ =]{_QUOTE}({_HOST})",
        _named,
    ),
    Rule(
        "host",
        ("node", "host", "pod", "machine"),
        rf"""\b(?i:node|host|pod|machine)(?:: {{1,20}}|[ /=])['"]?({_HOST})""",
        lambda m: _machine_like(m) and not m[1].replace("-", "").isalpha(),
    ),
    Rule("host", ("srun: ",), rf"srun: error: ({_HOST}): task", _named),
    Rule("host", ("***",), rf"\*\*\* (?:JOB|STEP) [\w.+]{{1,40}} ON ({_HOST})", _named),
    # Syslog and the journal.
    Rule(
        "host",
        ("kernel:", "]: "),
        rf"^(?:[A-Z][a-z]{{2}} [ \d]\d |\d{{4}}-\d\d-\d\dT)\d\d:\d\d:\d\d[\d.:+Z-]{{0,14}} ({_HOST}) (?:kernel|[\w.-]{{1,40}}\[\d{{1,9}}\]): ",
        _named,
    ),
)


def find(text: str, lowered: str) -> Iterator[Span]:
    for rule in _RULES:
        yield from rule.spans(text, lowered)
