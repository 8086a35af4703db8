"""Fuzzes the parsers with damaged copies of real files, watching for exceptions and super-linear time.

nice python -m tests.fuzz.run [TARGET...] [--seconds 30] [--cases DIR] [--seed N] [--out DIR]

Each distinct finding is cut down and saved as OUT/TARGET/N/FILE. Keep it as a test: see test_findings.py.
"""

import argparse
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random

from tests.fuzz.damage import damage, stretch
from tests.fuzz.targets import TARGETS
from tests.properties import incidents

_LONG = 30_000  # Lines are cut a little above this length, which would hide a slow pattern.
_SLOW = 0.15  # CPU seconds; below it, noise decides
_STUCK = 5


class Stuck(BaseException):
    pass


def _interrupt(*_):
    raise Stuck


def _attempt(run, name, data):
    """The CPU time, and what was raised where, if anything."""
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, _STUCK)
    try:
        run(name, data)
        fault = None
    except (Exception, Stuck) as error:
        ours = [f for f in traceback.extract_tb(error.__traceback__) if "/crashlens/" in f.filename]
        place = (
            f"{ours[-1].filename.rpartition('/crashlens/')[2]}:{ours[-1].lineno}" if ours else "the output"
        )
        fault = f"{type(error).__name__} at {place}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start, fault


def _shrink(run, name, data, fault):
    """Drop ever smaller pieces while the fault stays, for two seconds at most."""
    end = time.process_time() + 2
    size = len(data) // 2
    while size and time.process_time() < end:
        start = 0
        while start < len(data) and time.process_time() < end:
            shorter = data[:start] + data[start + size :]
            if _attempt(run, name, shorter)[1] == fault:
                data = shorter
            else:
                start += size
        size //= 2
    return data


def _hottest(run, name, data):
    import cProfile
    import pstats

    with cProfile.Profile() as profile:
        _attempt(run, name, data)
    stats = pstats.Stats(profile).stats
    place = max(stats, key=lambda key: stats[key][2])
    if place[0] == "~":  # a built-in, such as a pattern's search: blame its caller
        callers = stats[place][4]
        place = max(callers, key=lambda key: callers[key][2])
    return f"{place[0].rpartition('/crashlens/')[2]}:{place[2]}"


def _trial(run, seeds, random):
    """A file's name and content, and what is wrong with how it was read."""
    name, seed = random.choice(seeds)
    if random.random() < 0.7:
        data = damage(
            seed[-20_000:] if name.endswith((".log", ".md")) else seed, [data for _, data in seeds], random
        )
        return name, data, _attempt(run, name, data)[1]
    stretched = stretch(seed, random)
    data = stretched(_LONG)
    seconds, fault = _attempt(run, name, data)
    # A quarter of the length should take a quarter of the time. The first run may have paid for imports.
    if not fault and seconds > _SLOW:
        seconds = _attempt(run, name, data)[0]
        if seconds > max(_SLOW, 7 * _attempt(run, name, stretched(_LONG // 4))[0]):
            fault = f"super-linear time in {_hottest(run, name, data)}"
    return name, data, fault


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=" ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time for each target")
    parser.add_argument("--cases", type=Path, action="append", default=[], help="more cases to start from")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"))
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _interrupt)
    cases = [*incidents.shipped().values()]
    cases += [incidents.load(path) for folder in options.cases for path in sorted(folder.iterdir())]
    files = [file for case in cases for file in case if file.name != "labels.jsonl"]
    faults = set()
    for target in options.targets or TARGETS:
        seeds, run = TARGETS[target].seeds(files), TARGETS[target].run
        random = Random(options.seed + target)
        end = time.process_time() + options.seconds
        trials = 0
        while time.process_time() < end:
            trials += 1
            name, data, fault = _trial(run, seeds, random)
            if fault and fault not in faults:
                faults.add(fault)
                path = options.out / target / str(len(faults)) / Path(name).name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(
                    data if fault.startswith(("super", "Stuck")) else _shrink(run, name, data, fault)
                )
                print(f"{path}: {fault}", flush=True)
        print(f"{target}: {trials} inputs", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
