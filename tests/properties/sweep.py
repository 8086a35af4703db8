"""Applies every change of form to every case in some folders, and prints each diagnosis that did not survive.

python -m tests.properties.sweep CASES... [--only cri,utf16,buried+docker] [--seed N] [--keep DIR]

Each entry of a folder is one case. `mixed` is one change from each of several stages.
"""

import argparse
import sys
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from tests.properties import changes, incidents

_KINDS = ["unchanged", *changes.CHANGES, "renumbered", "mixed"]


def _variant(kind, files, report, random):
    """A name, the changed files and their verdict; None where the change does not apply."""
    expected = incidents.verdict(report)
    if kind == "unchanged":
        return kind, files, expected
    if kind == "renumbered":
        seen = report.ranks.seen
        if len(seen) < 2 or any(
            file.kind in ("binary", "wrapped") or "_dump_" in file.name for file in files
        ):
            return None
        step = random.randrange(1, len(seen))
        return kind, *changes.renumber(
            files, expected, dict(zip(seen, seen[step:] + seen[:step], strict=True))
        )
    names = kind.split("+")
    if kind == "mixed":
        names = [random.choice(list(stage)) for stage in changes.STAGES[1:] if random.random() < 0.7]
    changed = changes.apply(names, files, random)
    return ("+".join(names), changed, expected) if changed != files else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="CASES")
    parser.add_argument("--only", type=lambda names: names.split(","), default=_KINDS, help=" ".join(_KINDS))
    parser.add_argument("--seed", default="0")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each variant that fails there")
    options = parser.parse_args()
    tried, failed = Counter(), Counter()
    cases = [case for folder in options.folders for case in sorted(folder.iterdir())]
    for case in (case for case in cases if case.name not in ("labels.jsonl", "README.md")):
        files = incidents.load(case)
        report = incidents.analyze(files)
        known = {quote.text for quote in incidents.miscited(report, files)}
        for kind in options.only:
            if (variant := _variant(kind, files, report, Random(options.seed + case.name + kind))) is None:
                continue
            name, changed, expected = variant
            try:
                faults = changes.faults(expected, changed)
            except Exception:
                faults = [traceback.format_exc(limit=-1).replace("\n", " ")]
            if kind != "unchanged":  # Say once what is wrong in every form.
                faults = [fault for fault in faults if not any(fault.endswith(f"hold {t!r}") for t in known)]
            tried[kind] += 1
            failed[kind] += bool(faults)
            for fault in faults:
                print(f"{case.name} {name}: {fault}", flush=True)
            if faults and options.keep:
                incidents.write([f for f in changed if "!/" not in f.name], options.keep / case.name / name)
    print("survived:", ", ".join(f"{kind} {count - failed[kind]}/{count}" for kind, count in tried.items()))
    return bool(failed.total())


if __name__ == "__main__":
    sys.exit(main())
