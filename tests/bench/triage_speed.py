"""Times `crashlens triage` on a `gh issue list --json` export, and measures its memory.

    python tests/bench/triage_speed.py FOLDER [--issues 100000] [--format json] [--jobs 2]

The export repeats FOLDER's *.md files (a title, then the body) under new numbers and dates.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import psutil


def write_export(path, folder, issues):
    texts = [file.read_text(errors="replace").partition("\n") for file in sorted(folder.glob("*.md"))]
    if not texts:
        sys.exit(f"{folder}: no *.md files")
    with path.open("w") as export:
        for number in range(1, issues + 1):
            title, _, body = texts[number % len(texts)]
            issue = {
                "number": number,
                "title": f"{title} ({number})",
                "body": body,
                "state": "OPEN" if number % 3 else "CLOSED",
                "createdAt": f"{date(2024, 1, 1) + timedelta(700 * number // issues)}T00:00:00Z",
                "url": f"https://github.com/acme/engine/issues/{number}",
            }
            export.write(("[" if number == 1 else ",") + json.dumps(issue))
        export.write("]")


def resident(process):
    """Of the process and its workers together; pages that they share count once for each."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--issues", type=int, default=5000)
    parser.add_argument("--format", default="json")
    parser.add_argument("--jobs", default="2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        export = Path(scratch, "issues.json")
        write_export(export, options.folder, options.issues)
        size = export.stat().st_size
        arguments = ["triage", export, "--format", options.format, "--jobs", options.jobs]
        started, peak = time.perf_counter(), 0
        run = psutil.Popen([sys.executable, "-m", "crashlens", *arguments], stdout=subprocess.DEVNULL)
        while run.poll() is None:
            peak = max(peak, resident(run))
            time.sleep(0.2)
        wall = time.perf_counter() - started
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{options.issues:,} issues of {size / options.issues / 1000:.1f} KB: {options.issues / wall:.0f} a second, "
        f"{1000 * (used.ru_utime + used.ru_stime) / options.issues:.1f} ms of CPU each, {peak / 1e6:.0f} MB at most"
    )
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
