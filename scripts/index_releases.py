"""Adds the engines' new releases to crashlens/advice/index/. Run it as `python scripts/index_releases.py`.

Archives come one at a time from the package index that pip is set up for. They are read as text, never run,
and not kept. `pip download` would run a source archive's setup.py, so pip is used as a library.
"""

import ast
import email
import json
import re
import shutil
import tarfile
import tempfile
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import IO, Any

import pip
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version
from pip._internal.commands import create_command

from crashlens.advice.release_index import FOLDER, PINNED, engine_in, shard_of

# The files that declare the server's options.
OPTION_FILE = re.compile(
    r"sglang/srt/(?:server_args|arg_groups/(?:choices|fields/\w+))\.py"
    r"|ktransformers/server/(?:args|main)\.py"
    r"|vllm/(?:engine/arg_utils|entrypoints/(?:\w+/cli_args|openai/api_server|cli/serve)|config(?:/\w+)?)\.py"
)
VARIABLE = re.compile(
    r"""(?:getenv\(|environ\.get\(|environ\[|_env_var\()\s*["']((?:VLLM|SGLANG|SGL)_\w+)"""
    r"""|^    (?:"(VLLM_\w+)":|((?:SGLANG|SGL)_\w+) = Env)""",
    re.MULTILINE,
)
# vLLM lists its models in a registry. SGLang's are the classes in its models folder.
ARCHITECTURE = {
    "vllm": (
        re.compile(r"vllm/model_executor/models/(?:registry|__init__)"),
        re.compile(r'"([A-Z]\w+)":\s*\('),
    ),
    "sglang": (re.compile("sglang/srt/models/"), re.compile(r"\nclass (\w+(?:For[A-Z]\w+|Model))\(")),
}
LONG_STRING = re.compile(r'""".*?"""' + r"|'''.*?'''", re.DOTALL)
STATEMENT = re.compile(r"( *)(?:(?:(?:async )?def|^class) (\w+)|[^\s#)\]}])")
# Old SGLang releases keep the server's requirements in these extras.
EXTRAS = ("srt", "runtime-common", "flashinfer")

# Packages that the engines import without requiring them, or get through another one.
INDIRECT = (
    "accelerate",
    "click",
    "huggingface-hub",
    "kernels",
    "modelscope",
    "nvidia-ml-py",
    "pynvml",
    "ray",
)
# A package that came out in the last days before a release was hardly tried with it.
TESTED = timedelta(days=7)

Entry = tuple[str, str, str]  # table, name, value


def read_archive(file: IO[bytes], wheel: bool) -> Iterator[tuple[str, str]]:
    """The Python files and the metadata, by their path in an installation."""
    if wheel:
        with zipfile.ZipFile(file) as zipped:
            for name in zipped.namelist():
                if name.endswith((".py", ".dist-info/METADATA")):
                    yield name, zipped.read(name).decode(errors="replace")
        return
    with tarfile.open(fileobj=file, mode="r|gz") as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            if (name.endswith(".py") or name == "PKG-INFO") and (content := archive.extractfile(member)):
                yield name, content.read().decode(errors="replace")


@lru_cache(maxsize=8000)  # Most files are the same as in the release before.
def read_module(text: str) -> tuple[str, list[str]]:
    """Its functions and classes, as `NAME GAP LENGTH ...` with GAP from the last one, and its variables."""
    spans: list[list[Any]] = []
    opened: list[tuple[int, list[Any]]] = []
    last = 0
    code = LONG_STRING.sub(lambda string: "''" + "\n" * string[0].count("\n") + ")", text)
    for number, line in enumerate([*code.split("\n"), "end"], 1):
        if found := STATEMENT.match(line):
            while opened and opened[-1][0] >= len(found[1]):
                opened.pop()[1][2] = last
            if found[2]:
                spans.append([found[2], number, number])
                opened.append((len(found[1]), spans[-1]))
        if line.strip()[:1] not in ("", "#"):
            last = number
    starts = [0, *(start for _, start, _ in spans)]
    listed = (f"{name} {start - starts[at]} {end - start}" for at, (name, start, end) in enumerate(spans))
    return " ".join(listed), ["".join(groups) for groups in VARIABLE.findall(text)]


def read_requirements(metadata: str) -> Iterator[Entry]:
    for line in email.message_from_string(metadata).get_all("Requires-Dist", []):
        wanted = Requirement(line)
        machine = {"sys_platform": "linux", "platform_system": "Linux", "platform_machine": "x86_64"}
        settings = ({**machine, "python_version": "3.12", "extra": extra} for extra in EXTRAS)
        if wanted.marker is None or any(map(wanted.marker.evaluate, settings)):
            yield "requirements", wanted.name.lower().replace("_", "-"), str(wanted.specifier)


class Options:
    """The options that some modules declare, by `add_argument` or as the fields of a class."""

    def __init__(self, sources: list[str]) -> None:
        self.nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
        self.lists = {
            node.targets[0].id: node.value
            for node in self.nodes
            if isinstance(node, ast.Assign) and node.col_offset == 0 and isinstance(node.targets[0], ast.Name)
        }
        self.fields = [
            (node.name, field.target.id, field)
            for node in self.nodes
            if isinstance(node, ast.ClassDef)
            for field in node.body
            if isinstance(field, ast.AnnAssign) and isinstance(field.target, ast.Name)
        ]
        self.types = {name: field.annotation for owner, name, field in self.fields if owner == "EngineArgs"}

    def entries(self) -> Iterator[Entry]:
        for node in self.nodes:
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "add_argument":
                yield from self._argument(node)
        for owner, name, field in self.fields:
            annotated = ast.unparse(field.annotation).startswith("A[")  # SGLang's `Annotated`
            if owner.endswith("Config"):
                yield "members", name, ""
            elif annotated or owner.endswith("Args"):
                if isinstance(field.value, ast.Constant):
                    yield "defaults", name, json.dumps(field.value.value)
                if annotated or owner.endswith("FrontendArgs"):
                    yield from self._field(name, field.annotation, negatable=not annotated)

    def _argument(self, call: ast.Call) -> Iterator[Entry]:
        flags = [flag for argument in call.args for flag in _strings(argument) if flag.startswith("--")]
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        if not flags or "error_message" in given:
            return
        action = ast.unparse(given["action"]) if "action" in given else ""
        if action == "DeprecatedAction":  # It is taken, but does nothing or stops the launch.
            return
        # vLLM spreads in keywords that it derives from the field's type.
        derived = self.types.get(flags[0][2:].replace("-", "_")) if None in given else None
        negatable = "BooleanOptional" in action or (derived is not None and _is_switch(derived))
        switch = negatable or "true" in action.lower() or "const" in action.lower() or "false" in action
        yield from _option(flags, switch, negatable, self._choices(given.get("choices", derived)))

    def _field(self, name: str, annotation: ast.expr, negatable: bool) -> Iterator[Entry]:
        given = {node.arg: node.value for node in ast.walk(annotation) if isinstance(node, ast.keyword)}
        if "no_cli" in given:
            return
        kind = annotation if negatable else annotation.slice.elts[0]  # type: ignore[attr-defined]
        flags = _strings(given.get("cli_name")) or ["--" + name.replace("_", "-")]
        negatable = (negatable and _is_switch(kind)) or "BooleanOptional" in ast.unparse(annotation)
        choices = self._choices(given.get("choices", kind))
        yield from _option(flags + _strings(given.get("aliases")), _is_switch(kind), negatable, choices)

    def _choices(self, node: ast.expr | None) -> list[str]:
        """Empty where some are computed, since a partial list would rule out valid ones."""
        parts = list(ast.walk(node)) if node else []
        if any(isinstance(part, ast.Call | ast.Attribute) for part in parts):
            return []
        choices = _strings(node)
        for name in (part.id for part in parts if isinstance(part, ast.Name)):
            if name not in ("Literal", "Optional", "Union"):
                if not (more := self._choices(self.lists.get(name))):
                    return []
                choices += more
        return choices


def _strings(node: ast.expr | None) -> list[str]:
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant)) if node else ()
    return [value for value in constants if isinstance(value, str)]


def _is_switch(annotation: ast.expr) -> bool:
    return ast.unparse(annotation) in ("bool", "bool | None", "Optional[bool]")


def _option(flags: list[str], switch: bool, negatable: bool, choices: list[str]) -> Iterator[Entry]:
    for flag in flags:
        yield "options", flag, "switch" if switch else "value"
        if negatable:
            yield "options", f"--no-{flag[2:]}", "switch"
        yield from (("choices", flag, choice) for choice in choices)


def read_release(engine: str, files: Iterator[tuple[str, str]]) -> Iterator[Entry]:
    declaring = []
    for path, text in files:
        if not path.endswith(".py"):
            yield from read_requirements(text)
        elif engine in ARCHITECTURE and path.startswith(f"{engine}/"):
            registry, architecture = ARCHITECTURE[engine]
            spans, variables = read_module(text)
            yield shard_of(path), path, spans
            yield from (("variables", name, "") for name in variables)
            if registry.match(path):
                yield from (("architectures", name, "") for name in architecture.findall(text))
        if OPTION_FILE.fullmatch(path):
            declaring.append(text)
    yield from Options(declaring).entries()


@cache
def uploads(package: str, finder: Any) -> dict[Version, datetime]:
    """When each of a package's releases was first to be had."""
    found = [one for one in finder.find_all_candidates(package) if one.link.upload_time]
    found.sort(key=lambda one: one.link.upload_time, reverse=True)
    return {Version(str(one.version)): one.link.upload_time for one in found if not one.link.is_yanked}


def contemporaries(engine: str, tables: dict[str, Any], finder: Any) -> Iterator[tuple[str, str, int]]:
    """Of each package that a release leaves open, the version that pip chose while it was tested."""
    published = uploads(engine, finder)
    for package in sorted({*tables["requirements"], *INDIRECT} - {engine}):
        for at, release in enumerate(tables["releases"]):
            pins = [pin for pin, bits in tables["requirements"].get(package, {}).items() if bits >> at & 1]
            allowed, day = SpecifierSet(",".join(pins)), published.get(Version(release))
            if day and "==" not in str(allowed) and (pins or package in INDIRECT):
                had = [version for version, time in uploads(package, finder).items() if time <= day - TESTED]
                if newest := max(allowed.filter(had), default=None):
                    yield package, str(newest), 1 << at


def record(table: dict[str, dict[str, int]], name: str, value: str, bit: int) -> None:
    values = table.setdefault(name, {})
    values[value] = values.get(value, 0) | bit


def update(engine: str, finder: Any, session: Any) -> None:
    """In each table, `table[name][value]` has one bit for each release in which the name has that value."""
    path = FOLDER / f"{engine}.zip"
    tables: dict[str, Any] = defaultdict(dict, releases=[])
    if path.exists():
        with zipfile.ZipFile(path) as stored:
            tables |= {name: json.loads(stored.read(name)) for name in stored.namelist()}
    links = defaultdict(list)
    for candidate in finder.find_all_candidates(engine):
        links[Version(str(candidate.version))].append(candidate.link)
    for version in sorted(links):
        if version < Version("0.1") or version.is_devrelease or str(version) in tables["releases"]:
            continue
        link = min(links[version], key=lambda link: link.is_wheel)  # A source archive has no binaries.
        bit = 1 << len(tables["releases"])
        with tempfile.TemporaryFile() as file:
            answer = session.get(
                link.url_without_fragment, stream=True, headers={"Cache-Control": "no-store"}
            )
            answer.raise_for_status()
            shutil.copyfileobj(answer.raw, file)
            file.seek(0)
            for table, name, value in read_release(engine_in(engine), read_archive(file, link.is_wheel)):
                record(tables[table], name, value, bit)
        tables["releases"].append(str(version))
        print(engine, version, flush=True)
        tables.pop("contemporaries", None)
    if "contemporaries" not in tables:
        for package, newest, bit in contemporaries(engine, tables, finder):
            record(tables["contemporaries"], package, newest, bit)
    with zipfile.ZipFile(path, "w") as stored:
        for name, table in sorted(tables.items()):
            stored.writestr(zipfile.ZipInfo(name), json.dumps(table, separators=(",", ":")), zipfile.ZIP_LZMA)


def main() -> None:
    if Version(pip.__version__) < Version("26"):
        raise SystemExit(f"pip {pip.__version__} gives no dates of releases. Run: pip install 'pip>=26'")
    warnings.simplefilter("ignore")  # invalid escapes in the engines' strings
    command: Any = create_command("download")
    options, _ = command.parse_args([])
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, ignore_requires_python=True)
        for engine in PINNED:
            update(engine, finder, session)


if __name__ == "__main__":
    main()
