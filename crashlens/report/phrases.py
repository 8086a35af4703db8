"""The short phrases that every format shares."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crashlens.engines import ENGINE_NAMES
from crashlens.model.report import (
    Diagnosis,
    Difference,
    Environment,
    Frame,
    InputFile,
    Origin,
    OtherRun,
    RankGroup,
    Report,
    Restart,
    Similar,
    Symptom,
    Workaround,
)
from crashlens.support.text import runs_of, spans

_RESTARTS = {
    "helps": "Should clear it.",
    "recurs": "Brings the server back; expect the same failure again.",
    "fails": "Likely to fail the same way.",
    "drain": "Drain the node first.",
    "not-needed": "Not needed.",
    "unknown": "Cannot tell from these files.",
}


def headline(report: Report) -> str:
    if report.diagnosis:
        return report.diagnosis.summary
    return "No failure found in what could be read." if report.skipped else "No failure found."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3].rstrip() + "..."


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text.removesuffix('"')[-1:] in ".!?:" else f"{text}."


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def place(file: str | None, line: int | None) -> str:
    return "" if not file else file if line is None else f"{file}:{line}"


def short_place(file: str | None, line: int | None) -> str:
    """Without a container's whole id or a deep folder, which would take a line of their own."""
    if file and len(file) > 40:
        file = re.sub(r"(?<![0-9a-f])([0-9a-f]{12})[0-9a-f]{20,}", r"\1...", file)
        parts = file.split("/")
        if len(file) > 40 and len(parts) > 3:
            file = "/".join(["...", *parts[-3:]])
    return place(file, line)


def some(names: Sequence[str], most: int | None) -> str:
    if most is None or len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most:,} more"


def ranges(numbers: Iterable[int], most: int | None = 4) -> str:
    """`0-4, 6, 7`. Past `most` runs, the rest are counted."""
    runs = runs_of(sorted(set(numbers)))
    shown = spans(runs[:most])
    rest = sum(map(len, runs[most:])) if most else 0
    return f"{shown} and {rest:,} more" if rest else shown


def ranks(numbers: Sequence[int], most: int | None = 4) -> str:
    return f"{'rank' if len(numbers) == 1 else 'ranks'} {ranges(numbers, most)}" if numbers else ""


def members(group: RankGroup, most: int | None = 4) -> str:
    pids = f"pid {some([str(pid) for pid in group.pids], most)}" if group.pids else ""
    return ", ".join(filter(None, [ranges(group.ranks, most), pids]))


def who(origin: Origin) -> str:
    """`Rank 2 (TP2) on node-7, pid 27101`, or as much of it as is known."""
    process = origin.process
    numbers = origin.ranks or ([] if origin.rank is None else [origin.rank])
    if len(numbers) > 1:
        return capital(ranks(numbers)) + (" alike" if origin.rank is None else "")
    name = capital(ranks(numbers))
    if process.label:
        name = f"{name} ({process.label})" if name else process.label
    if process.host:
        name = f"{name} on {process.host}" if name else f"On {process.host}"
    if process.pid is not None:
        name = f"{name}, pid {process.pid}" if name else f"Process {process.pid}"
    return name


def times(diagnosis: Diagnosis) -> tuple[str | None, str | None]:
    """The origin's and the detection's. A hang's time is when it was noticed."""
    time = diagnosis.time
    noticed = not diagnosis.origin.observed or (diagnosis.category == "hang" and diagnosis.detected_at)
    return (None, time) if noticed else (time, None)


def own_part(origin: Origin, detection: Origin | None) -> Origin:
    """The origin without the quotes that belong to whoever noticed it."""
    theirs = detection.evidence if detection else []
    return origin.model_copy(update={"evidence": [e for e in origin.evidence if e not in theirs]})


def speaker(symptom: Symptom) -> str:
    return capital(ranks(symptom.ranks, 3)) or symptom.label or ""


def frame(shown: Frame, *, short: bool = False) -> str:
    function, file = shown.function, shown.file
    if short:
        function = symbol(function)
        file = file and "/".join(file.rpartition("-packages/")[2].split("/")[-2:])
    return f"{function} ({place(file, shown.line)})" if file else function


def symbol(name: str, length: int = 56) -> str:
    """A long C++ name without its parameters and template arguments, then without its outer namespaces."""
    if len(name) <= length:
        return name
    bare = name.removeprefix("void ").replace("(anonymous namespace)::", "")
    bare = bare[:1] + re.split(r"[<(]", bare[1:], maxsplit=1)[0]
    while len(bare) > length and "::" in bare:
        bare = bare.partition("::")[2]
    return bare


def main_frame(frames: Sequence[Frame]) -> Frame:
    """The one to show where there is room for one: the innermost that is not Python's or PyTorch's own."""
    library = (
        r"(?:^|/)(?:torch|triton)/|/python3[\d.]*/(?!.*-packages/)|^<frozen"
        r"|(?:^|/)lib(?:c|c10\w*|pthread)[.-]"
    )
    named = [f for f in frames if f.function != "??"] or frames
    return next((f for f in named[:12] if f.file and not re.search(library, f.file[-300:])), named[0])


def brief(text: str) -> str:
    """A quoted line without the padding, long paths and masks that would crowd out its message."""
    text = re.sub(r"(?<![\w.:/~-])/(?:[\w.@+-]++/){3,}+", ".../", " ".join(text[:2000].split()))
    return re.sub(r"\b(0x[0-9a-f]{4})[0-9a-f]{13,}", r"\1...", text)


def gist(text: str, room: int) -> str:
    """`brief`, and where that is still too long, without an exception's module and long arguments."""
    text = brief(text)
    if len(text) > room:
        text = re.sub(r"^(?:[a-z_]\w*+\.){2,}+(?=[A-Z]\w*+:)", "...", text)
    if len(text) > room:
        text = re.sub(r"(?<=\w)\([^()]{40,}+\)(?=.{12})", "(...)", text)
    return text


def stack(frames: Sequence[Frame]) -> list[str]:
    lines = []
    for shown in frames:
        lines += [frame(shown), *([f"    {shown.code}"] if shown.code else [])]
    return lines


def engine(environment: Environment) -> str:
    """`vLLM 0.11.0`, with KTransformers where it runs inside another engine."""
    name = environment.engine
    if not name:
        return ""
    version = environment.versions.get(name)
    text = f"{ENGINE_NAMES.get(name, name)} {version or '(version not shown)'}"
    if name != "ktransformers" and "ktransformers" in environment.versions:
        text += f" with KTransformers {environment.versions['ktransformers']}".rstrip()
    return text


def gpus(environment: Environment) -> str:
    number = environment.gpu_count
    if not environment.gpu:
        return count(number, "GPU") if number else ""
    return f"{number} x {environment.gpu}" if number and number > 1 else environment.gpu


def parallelism(environment: Environment) -> str:
    sizes = [(name, size) for name, size in environment.parallelism.items() if size > 1]
    return ", ".join(f"{size} nodes" if name == "nodes" else f"{name.upper()} {size}" for name, size in sizes)


def setting(report: Report) -> str:
    """The line under the headline: what ran, on what, and how many ranks were heard from."""
    environment = report.environment
    model = (environment.model or "").rstrip("/")
    if model.startswith(("/", ".", "~")):
        model = model.partition("/snapshots/")[0].rpartition("/")[2]
    parts = [engine(environment), cut(model, 60), parallelism(environment), gpus(environment)]
    text = ", ".join(filter(None, parts))
    seen, expected = report.ranks.seen, report.ranks.expected
    heard = (
        f"output from {len(seen):,} of {expected:,} ranks" if expected and 0 < len(seen) < expected else ""
    )
    return "; ".join(filter(None, [text, heard]))


def restart(advice: Restart) -> str:
    return sentence(advice.reason) or _RESTARTS[advice.verdict]


def fix_caveat(diagnosis: Diagnosis) -> str:
    """What must be said before the workarounds, or in their place."""
    useful = [w for w in diagnosis.workarounds if w.status != "ineffective" and not w.already_set]
    if any(workaround.status == "confirmed" for workaround in useful):
        return ""
    if diagnosis.category in ("terminated", "unknown") and not diagnosis.workarounds:
        return ""
    return "No fix is confirmed." if diagnosis.workarounds else "No workaround is known."


def status(workaround: Workaround) -> str:
    if workaround.basis == "model":
        return "untested, by the model"
    return "already set" if workaround.already_set else workaround.status


def advice(workaround: Workaround) -> str:
    """The action, then its cost and what this incident adds."""
    note = workaround.note or ("It did not prevent this." if workaround.already_set else None)
    cost = None if workaround.already_set else workaround.cost
    return " ".join(sentence(part) for part in (workaround.action, cost, note) if part)


def links(diagnosis: Diagnosis) -> list[str]:
    found = [*diagnosis.sources, *(w.source for w in diagnosis.workarounds if w.source)]
    return list(dict.fromkeys(found))


def shown(value: str | None) -> str:
    return "not shown" if value is None else value or "empty"


def change(difference: Difference) -> str:
    here, there = cut(shown(difference.value), 80), cut(shown(difference.baseline), 80)
    return f"{difference.name}: {here} (baseline: {there})"


def other_run(run: OtherRun) -> str:
    return sentence(run.summary) + (" A leftover of an earlier run." if run.leftover else "")


def input_file(file: InputFile) -> str:
    size = "" if file.lines is None else count(file.lines, "line")
    about = ", ".join(filter(None, [size, "" if file.form == "text" else file.form]))
    return f"{file.file} ({about})" if about else file.file


def environment_rows(environment: Environment) -> list[tuple[str, str]]:
    others = [
        (ENGINE_NAMES.get(name, name), v or "version not shown")
        for name, v in environment.versions.items()
        if name != environment.engine
    ]
    name = environment.engine or ""
    rows = [
        (ENGINE_NAMES.get(name, name), name and environment.versions.get(name, "version not shown")),
        ("Model", environment.model or ""),
        ("Parallelism", parallelism(environment)),
        ("GPU", gpus(environment)),
        ("CPU", environment.cpu or ""),
    ]
    return [row for row in rows if row[1]] + others


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


def group_table(groups: Sequence[RankGroup]) -> Table:
    """Without the columns that are empty throughout."""
    headings = ["Ranks", "Hosts", "Frame", "Kernel", "Position", "State"]
    rows = [
        [members(g, 12), some(g.hosts, 4), g.frame or "", g.kernel or "", g.position or "", g.state]
        for g in groups
    ]
    used = [i for i in range(len(headings)) if i == 0 or any(row[i] for row in rows)]
    return Table([headings[i] for i in used], [[row[i] for i in used] for row in rows])


def read(report: Report) -> str:
    lines = sum(file.lines or 0 for file in report.inputs)
    return count(len(report.inputs), "file") + (f", {count(lines, 'line')}" if lines else "")


def redaction(report: Report) -> str:
    return "" if report.redacted is None else f"{count(report.redacted, 'value')} redacted"


NOTHING_SIMILAR = "Nothing in the index is close."


def same_first(similar: list[Similar]) -> list[Similar]:
    """Among the older reports, and among the newer, those that may bring a cure lead."""
    return sorted(
        similar,
        key=lambda one: (one.newer, one.relation != "same", not (one.cure or one.fixed_by or one.fixed_in)),
    )


def relation(one: Similar) -> str:
    return ", ".join(filter(None, [one.relation, one.state, "reported later" if one.newer else None]))


def likeness(one: Similar) -> str:
    return f"{cut(one.title, 120)} ({one.reason})." if one.title else f"{capital(one.reason)}."


def fixed(one: Similar) -> str:
    release = one.fixed_in and f"Said to be fixed in {one.fixed_in}."
    return " ".join(filter(None, [release, one.fixed_by and f"Closed by {one.fixed_by}"]))
