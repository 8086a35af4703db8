"""A thread that keeps the GIL stops its whole rank, wherever the rank's own loop then stands."""

from crashlens.diagnose.ranks.activities import activity_of
from crashlens.diagnose.ranks.members import Member, Sample, set_samples, threads_of


def focus_on_gil_holder(members: list[Member]) -> None:
    """Where all the other ranks wait, show the one rank by the thread that has its GIL in every dump."""
    sampled = [member for member in members if member.sample]
    held = {member: found for member in sampled if (found := _holders(member))}
    if len(held) != 1 or len(sampled) < 2:
        return
    ((member, holders),) = held.items()
    theirs = {other.state for other in sampled if other is not member}
    if "elsewhere" not in theirs and theirs | {member.state} != {"requests"}:
        set_samples(member, holders)


def _holders(member: Member) -> list[Sample]:
    """Any thread has the GIL now and then, so one dump that shows otherwise clears it."""
    found = []
    for sample in member.samples:
        holder = next((thread for thread in threads_of(sample.event) if thread.gil), None)
        if holder is None or holder == sample.thread:
            return []
        found.append(Sample(sample.event, holder, activity_of(holder)))
    return found if all(sample.activity.state == "elsewhere" for sample in found) else []
