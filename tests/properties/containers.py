"""Puts a program's output into the formats in which runtimes, launchers and people deliver it.

Each function takes a file and a `random.Random`, and returns the wrapped file.
"""

import json
import re
from datetime import UTC, datetime, timedelta
from itertools import groupby

from tests.properties.incidents import File, Row

_OF_RANK = re.compile(r"^(?:rank|tp|worker_)(\d+)\.(?:log|out)$")
_CLOCK = re.compile(r"(?<!\d)(?:\d{4}[-/]?)?([01]?\d)[-/]?([0-3]\d)[ T-]([0-2]\d):([0-5]\d):([0-5]\d)")


def _timed(file):
    """Each line with the time at which a collector took it, which follows the log's own clock."""
    own = [_own_time(line) for line in file.lines]
    now = next(filter(None, own), datetime(2026, 3, 2, 9, tzinfo=UTC))
    for line, time in zip(file.lines, own, strict=True):
        now = max(now + timedelta(microseconds=7), time or now)
        yield line.removesuffix("\r"), now


def _own_time(line):
    try:
        found = _CLOCK.search(line[:100])
        return found and datetime(2026, *map(int, found.groups()), tzinfo=UTC)
    except ValueError:
        return None


def _iso(time):
    return time.strftime("%Y-%m-%dT%H:%M:%S.%f000Z")


def _pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)] or [""]


def _wrapped(file, rows, **changes):
    return file._replace(**{"kind": "wrapped", "rows": tuple(rows)} | changes)


def _each_line(file, wrap):
    return _wrapped(file, (Row(wrap(line, time), line) for line, time in _timed(file)))


def _prefixed(file, prefix):
    return _wrapped(file, (Row(prefix(time) + line, prefix(time) + line) for line, time in _timed(file)))


def docker(file, random):
    size = random.choice([60, 16384])
    rows = []
    for line, time in _timed(file):
        for piece in _pieces(f"{line}\n", size):
            fields = {"log": piece, "stream": "stderr", "time": _iso(time)}
            stored = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
            rows.append(Row(stored.replace("<", "\\u003c").replace(">", "\\u003e"), line))  # as Go escapes
    return _wrapped(file, rows)


def cri(file, random):
    size = random.choice([23, 80, 16384])
    rows = []
    for line, time in _timed(file):
        *partial, last = _pieces(line, size)
        rows += [Row(f"{_iso(time)} stderr P {piece}", line) for piece in partial]
        rows.append(Row(f"{_iso(time)} stderr F {last}", line))
    return _wrapped(file, rows)


def journal_short(file, random):
    stamp = random.choice(["%b %d %H:%M:%S", "%b %d %H:%M:%S.%f", "%Y-%m-%dT%H:%M:%S+00:00"])
    unit = random.choice(["python3", "start.sh", "llm-server"])
    return _prefixed(file, lambda time: f"{time.strftime(stamp)} node-a {unit}[880]: ")


def journal_json(file, random):
    def entry(line, time):
        message = line if line.replace("\t", "").isprintable() else list(line.encode())
        microseconds = str(round(time.timestamp() * 1e6))
        fields = {"__REALTIME_TIMESTAMP": microseconds, "_HOSTNAME": "node-a", "_PID": "880", "PRIORITY": "6"}
        return json.dumps(fields | {"MESSAGE": message}, ensure_ascii=False, separators=separators)

    separators = random.choice([(",", ":"), (", ", " : ")])
    return _each_line(file, entry)


def json_lines(file, random):
    message, stamp = random.choice([("message", "timestamp"), ("log", "time"), ("msg", "ts")])
    return _each_line(file, lambda line, time: json.dumps({stamp: _iso(time), message: line}))


def kubectl_prefix(file, random):
    timed = random.random() < 0.5
    return _prefixed(file, lambda time: "[pod/llm-6d4f9-x2k8p/server] " + f"{_iso(time)} " * timed)


def kubectl_timestamps(file, random):
    return _prefixed(file, lambda time: f"{_iso(time)} ")


def compose(file, random):
    service = random.choice(["llm-1  | ", "vllm_openai_1  | ", "\x1b[36msglang    | \x1b[0m"])
    timed = random.random() < 0.3
    return _prefixed(file, lambda time: service + f"{_iso(time)} " * timed)


def srun_label(file, random):
    """One task, whose launcher starts all the ranks."""
    label = random.choice(["0: ", " 0: "])
    return _prefixed(file, lambda time: label)


def stamped(file, random):
    """As `ts`, a CI runner or a cloud's log export stamps each line."""
    stamp = random.choice(
        ["%b %d %H:%M:%S ", "[%Y-%m-%d %H:%M:%S] ", "%Y-%m-%dT%H:%M:%S.%f0Z ", "%Y-%m-%dT%H:%M:%S.%f+08:00 ",
         "%Y-%m-%d %H:%M:%S.%f\t", "%Y-%m-%dT%H:%M:%S.%f+00:00 llm/server/3fa9c1d2e07b "]
    )  # fmt: skip
    return _prefixed(file, lambda time: time.strftime(stamp))


def cri_two_streams(file, random):
    """A line of standard output arrives between the parts of a line of standard error."""
    rows = []
    for row in cri(file, random).rows:
        rows.append(row)
        if " stderr P " in row.stored[:42] and random.random() < 0.1:
            rows.append(Row(row.stored[:31] + "stdout F ", ""))
    return _wrapped(file, rows)


def issue(file, random):
    fence = random.choice(["```", "```text", "```shell", "```python"])
    before = ["### Describe the bug", "", "This is what the server printed on our machine.", "", fence]
    after = ["```", "", "### Before submitting", "", "- [x] I have searched the existing issues."]
    wrapped = file.with_lines([*before, *file.lines, *after])
    return wrapped._replace(name=f"{file.name}.md", kind="issue")


def json_string(file, random):
    return _wrapped(file, [Row(json.dumps(file.text(), ensure_ascii=random.random() < 0.5), file.text())])


_STREAM_TAGS = (
    "{0}: ", "[1,{0}]<stderr>:", "[default{0}]:", "[pod/llm-{0}/server] ", "llm-{0}  | ",
    "{1:%b %d %H:%M:%S} node-a python3[88{0}]: ",
)  # fmt: skip


def merged(files, random):
    """The ranks' own logs as one, line by line, with the tag that a launcher or a collector gives each stream."""
    ranks = {
        int(found[1]): file for file in files if file.kind == "log" and (found := _OF_RANK.search(file.name))
    }
    if len(ranks) < 2:
        return files
    tag = random.choice(_STREAM_TAGS)
    entries = []
    for rank, file in ranks.items():
        for second, lines in groupby(_timed(file), lambda entry: entry[1].replace(microsecond=0)):
            tagged = [tag.format(rank, time) + line for line, time in lines]
            moments = sorted(random.random() for _ in tagged)
            entries += [(second, moment, line) for moment, line in zip(moments, tagged, strict=True)]
    whole = File("job.log", "wrapped").with_lines(line for *_, line in sorted(entries))
    return [whole, *(file for file in files if file not in ranks.values())]


CONTAINERS = (
    docker, cri, journal_short, journal_json, json_lines, kubectl_prefix, kubectl_timestamps, compose,
    srun_label, stamped, cri_two_streams, issue, json_string,
)  # fmt: skip
