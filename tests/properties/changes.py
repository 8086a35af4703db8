"""Every change of form by name, and the check that a diagnosis survives some of them."""

from tests.properties import containers, edits, storage
from tests.properties.incidents import analyze, miscited, verdict


def _on(kinds, change):
    return lambda files, random: [change(file, random) if file.kind in kinds else file for file in files]


def _named(changes, kinds=None):
    return {change.__name__: _on(kinds, change) if kinds else change for change in changes}


# In the order in which they happen to a log.
STAGES = (
    _named([edits.interleaved], ["log"]) | _named([containers.merged]),
    _named(edits.NOISE, ["log"]),
    _named([edits.colours], ["log"]),
    _named(containers.CONTAINERS, ["log"]),
    _named(storage.ENCODINGS),
    _named(storage.PACKINGS),
)
CHANGES = {name: change for stage in STAGES for name, change in stage.items()}
CHANGES |= _named([edits.buried], ["log"]) | _named([storage.reordered])  # only alone


def apply(names, files, random):
    for name in names:
        files = CHANGES[name](files, random)
    return tuple(files)


def faults(expected, files):
    """How the report on `files` departs from the expected verdict, or from the files themselves."""
    report = analyze(files)
    found = verdict(report)
    differing = [
        f"{field}: {before!r} became {after!r}"
        for field, before, after in zip(found._fields, expected, found, strict=True)
        if before != after
    ]
    return differing + [f"{q.file}:{q.line} does not hold {q.text!r}" for q in miscited(report, files)]


def renumber(files, expected, ranks):
    """The files and their verdict after each rank has taken the number that `ranks` gives it."""
    changed = [
        file._replace(name=edits.renumbered(file.name, ranks)).with_lines(
            edits.renumbered(line, ranks) for line in file.lines
        )
        for file in files
    ]
    text = expected.text and edits.renumbered(expected.text, ranks)
    return changed, expected._replace(rank=ranks.get(expected.rank, expected.rank), text=text)
