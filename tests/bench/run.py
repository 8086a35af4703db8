"""Measures crashlens beside grep and ripgrep: `python tests/bench/run.py --data FOLDER`.

Each figure is the median of several whole processes, run in turn with the baselines on a warm page cache.
The inputs (3 GB in all) are generated once and kept in FOLDER. Exits with 1 if a target is missed.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import logs

PATTERN = "error|exception|fatal|fault"
CRASHLENS = [sys.executable, "-m", "crashlens"]
MB = 10**6


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: bytes

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu:.2f} s of CPU), {self.megabytes:.0f} MB"


def once(command):
    start = time.perf_counter()
    # GNU grep stops at the first match when its output is /dev/null, so read it.
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return Run(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / MB, output
    )


class Bench:
    def __init__(self, data, rounds):
        self.data, self.rounds, self.missed = data, rounds, 0

    def median(self, *commands):
        rounds = [[once(command) for command in commands] for _ in range(self.rounds)]
        return [sorted(runs)[len(runs) // 2] for runs in zip(*rounds, strict=True)]

    def made(self, name, write, *arguments):
        path = self.data / name
        if not path.exists():
            draft = path.with_name(f"{name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            write(draft, *arguments)
            draft.rename(path)
        return path

    def check(self, claim, holds):
        print(f"  {'ok    ' if holds else 'MISSED'} {claim}", flush=True)
        self.missed += not holds

    def scales(self, full, tenth, flat=True):
        self.check(f"at most 11 times a tenth of its size: {tenth}", full.seconds <= 11 * tenth.seconds)
        if flat:
            self.check("memory is flat: within 25% of the tenth's", full.megabytes <= 1.25 * tenth.megabytes)

    def finds_origin(self, run):
        origin = json.loads(run.output)["diagnosis"]["origin"]
        self.check("names the origin", origin["rank"] == 2 and logs.ORIGIN in origin["evidence"][0]["text"])

    def server_logs(self):
        return [self.made(f"server-{size}.log", logs.write_server_log, size * MB) for size in (2000, 200)]

    def plain(self):
        log, small = self.server_logs()
        ours, tenth, grep, rg = self.median(
            analyze(log), analyze(small), ["grep", "-ciE", PATTERN, log], ["rg", "-ci", PATTERN, log]
        )
        print(f"2 GB server log: {ours}")
        self.finds_origin(ours)
        self.check(f"faster than grep: {grep.seconds:.2f} s", ours.seconds < grep.seconds)
        self.check(f"at most 5 times rg: {rg.seconds:.2f} s", ours.seconds <= 5 * rg.seconds)
        self.check("under 300 MB", ours.megabytes < 300)
        self.scales(ours, tenth)

    def gzip(self):
        log, small = (self.made(f"{plain.name}.gz", compress, plain) for plain in self.server_logs())
        ours, tenth, rg = self.median(analyze(log), analyze(small), ["rg", "-z", "-ci", PATTERN, log])
        print(f"the same, gzipped: {ours}")
        self.finds_origin(ours)
        self.check(f"faster than rg -z: {rg.seconds:.2f} s", ours.seconds < rg.seconds)
        self.scales(ours, tenth)

    def flood(self):
        log, small = (self.made(f"flood-{size}.log", logs.write_flood, size * MB) for size in (500, 50))
        ours, tenth, rg = self.median(analyze(log), analyze(small), ["rg", "-ci", PATTERN, log])
        print(f"500 MB flood: {ours}")
        self.finds_origin(ours)
        self.check(f"at most 20 times rg: {rg.seconds:.2f} s", ours.seconds <= 20 * rg.seconds)
        self.check("under 500 MB", ours.megabytes < 500)
        self.scales(ours, tenth)

    def ranks(self):
        folders = [self.made(f"ranks-{ranks}", logs.write_ranks, ranks) for ranks in (1024, 102)]
        ours, tenth = self.median(*map(analyze, folders))
        print(f"1,024 ranks: {ours}")
        rank = json.loads(ours.output)["diagnosis"]["origin"]["rank"]
        self.check("names the rank", rank == logs.late_rank(1024))
        self.check("under 10 s", ours.seconds < 10)
        self.scales(ours, tenth, flat=False)

    def small(self):
        log, small = (
            self.made(f"small-{size}.log", logs.write_server_log, size * 1000) for size in (100, 10)
        )
        more = ["--signatures", self.made("signatures", logs.write_signatures, 1000)]
        for name, options in (("100 KB log", []), ("with 1,000 more signatures", more)):
            with tempfile.TemporaryDirectory() as cache:
                cold = ["env", f"XDG_CACHE_HOME={cache}"]
                first = once(cold + analyze(log, *options))
                ours, tenth = self.median(cold + analyze(log, *options), cold + analyze(small, *options))
            print(f"{name}: {ours}")
            self.finds_origin(ours)
            self.check("under 0.5 s", ours.seconds < 0.5)
            self.check(f"under 2 s the first time: {first.seconds:.2f} s", first.seconds < 2)
            self.scales(ours, tenth, flat=False)
        (usage,) = self.median([*CRASHLENS, "--help"])
        print(f"--help: {usage}")
        self.check("under 0.25 s", usage.seconds < 0.25)


def analyze(path, *options):
    return [*CRASHLENS, "analyze", path, "--format", "json", *options]


def compress(target, source):
    with open(target, "wb") as out:
        subprocess.run(["gzip", "-c", source], stdout=out, check=True)


def main():
    rows = ["plain", "gzip", "flood", "ranks", "small"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder for the generated inputs")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=rows, default=rows)
    options = parser.parse_args()
    options.data.mkdir(parents=True, exist_ok=True)
    # pip compiles what it installs; an editable checkout may never have been.
    compileall.compile_dir(Path(__file__).parents[2] / "crashlens", quiet=1)
    bench = Bench(options.data, options.rounds)
    for row in options.only:
        getattr(bench, row)()
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
