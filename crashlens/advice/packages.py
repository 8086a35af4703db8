"""Advice on the installation: which package to install, at which version."""

import re
import sys
from collections.abc import Iterator

from crashlens.advice.failure import Failure
from crashlens.advice.launch import RUN_TIME, pattern
from crashlens.advice.mismatch import (
    REMOTE_CODE,
    Mismatch,
    base_of,
    definer_of,
    distribution_of,
    mismatch_in,
    package_of,
    sole_user_of,
)
from crashlens.advice.offers import Offer, Rank
from crashlens.advice.release_index import index_of, union
from crashlens.advice.releases import Release, parsed, span, specifiers
from crashlens.support.text import deferred

_MISSING = deferred(
    r"No module named '(\w+)'|No package metadata was found for ([\w-]+)|name '(\w+)' is not defined"
)
_INCOMPLETE = deferred(
    r"cannot import name '\w+' from '(\w+)|No module named '(\w+)\.|'_OpNamespace' '(_\w*C)'"
)
_IMPORT = deferred(r"cannot import name '(\w+)' from '([\w.]+)'|No module named '([\w.]+)'")
_WANTED = deferred(
    r"(?i)\b(?:needs|requires) ([a-z][\w-]+)(?: version)? ?(?:[<>=]=? ?\d+\.\d|\d+\.[\d.]+ or )"
    r"|([a-z][\w-]+)[<>=]=?\d+\.\S+ is required"
)
# Each with what shows it in an error or a stack.
_CLOSELY_BOUND = {
    "sgl-kernel": "sgl.kernel", "flashinfer": "flashinfer", "transformers": "transformers|Config'|tokeniz",
    "torch": "_dynamo|inductor|module 'torch", "xgrammar": "grammar",
}  # fmt: skip


def from_packages(failure: Failure, release: Release) -> Iterator[Offer]:
    origin = failure.origin
    if origin is None or failure.category in ("request", "terminated"):
        return
    missing = _MISSING.search(origin.text)
    # A package that is optional leaves its names undefined.
    packaged = not origin.frames or package_of(origin.frames[0].file)
    absent = missing and (missing[1] or missing[2] or (packaged and definer_of(missing[3])))
    if mismatch := mismatch_in(origin):
        yield from _for_mismatch(mismatch, failure, release)
    elif absent and absent not in sys.stdlib_module_names - {"distutils"}:
        name = distribution_of(absent)
        pinned, pin = release.pin(name)
        action = f"Install {pinned or name}{pin} with the server's own interpreter, on every node."
        notes = [f"{release} asks for it."] if pinned else []
        yield Offer(action, "packages", Rank.MISMATCH, notes=notes)
    elif (incomplete := _INCOMPLETE.search(origin.text)) and "circular" not in origin.text:
        name = (
            (release.engine or "the engine")
            if incomplete[3]
            else distribution_of(incomplete[1] or incomplete[2])
        )
        if name != "transformers-modules":
            action = f"Reinstall {name} in a fresh environment, from a build for this platform."
            yield Offer(action, "packages", Rank.LIKELY, notes=["Its own parts do not fit each other."])
    elif origin.type == "ImportError" and (wanted := _WANTED.search(failure.message[:300])):
        name = distribution_of(wanted[1] or wanted[2])
        action = f"Install the {name} version that the error asks for."
        yield Offer(action, "packages", Rank.MISMATCH)
    elif offer := _for_library(failure, release) or _off_their_pins(failure, release):
        yield offer


def _installed(name: str, failure: Failure) -> str:
    version = failure.facts.value(f"version.{name}")
    return f"{name} {version}" if version else name


def to_pinned(name: str, failure: Failure, release: Release, rank: float) -> Offer | None:
    """To install what the release asks for or was made with, unless that is installed."""
    if name == release.engine:  # SGLang's extras require SGLang.
        return None
    pinned, pin = release.pin(name)
    allowed, installed = specifiers(pin), parsed(failure.facts.value(f"version.{name}"))
    outside = installed and not allowed.contains(installed, prereleases=True)
    if "<" in pin and (outside or not installed):
        return Offer(f"Install '{pinned}{pin}'.", "packages", rank, notes=[f"{release} asks for it."])
    then = release.contemporary(pinned or name)
    wanted = then or next((one.version for one in allowed if one.operator in ("==", ">=", "~=")), None)
    if wanted is None:
        action = f"Install the `{pinned}` version that your {release} release pins."
        return Offer(action, "packages", rank) if pinned and not (release.told or release.stated) else None
    if installed and installed == parsed(wanted):
        return None
    if outside:
        rank, note = max(rank, Rank.NAMED), f"{release} asks for {pin}, and {installed} is installed."
    elif then:
        note = f"It was the newest a week before {release} came out, and a later one may have changed."
    else:
        note = f"{release} asks for {pin}."
    return Offer(f"Install {pinned or name}=={wanted}.", "packages", rank, notes=[note])


def _for_mismatch(mismatch: Mismatch, failure: Failure, release: Release) -> Iterator[Offer]:
    provider = distribution_of(mismatch.provider)
    caller = distribution_of(mismatch.caller) if mismatch.caller else None
    if mismatch.caller == REMOTE_CODE:
        action = (
            f"Install the {provider} version that the model's own code was written for: see its config.json."
        )
        yield Offer(
            action,
            "packages",
            Rank.MISMATCH,
            notes=[f"That code does not fit {_installed(provider, failure)}."],
        )
        if failure.facts.value("trust_remote_code"):
            action = "Drop --trust-remote-code, if the engine has its own code for this model."
            yield Offer(action, "packages", Rank.LIKELY, removals=["trust_remote_code"])
        return
    user, used = _installed(caller, failure) if caller else "the calling code", _installed(provider, failure)
    first = to_pinned(provider, failure, release, Rank.MISMATCH) or _having_import(failure)
    if first is None:
        action = f"Install the `{provider}` release that {user} was made for."
        yield Offer(action, "packages", Rank.MISMATCH, notes=[f"It does not fit {used} as installed."])
    else:
        first.action = f"{first.action[:-1]}: {user} does not fit {used} as installed."
        yield first
    if caller := caller or distribution_of(sole_user_of(mismatch.provider) or ""):
        pinned, pin = release.pin(caller)
        if pin.startswith("==") and _installed(caller, failure) != f"{caller} {pin[2:]}":
            yield Offer(f"Install {pinned}{pin}.", "packages", Rank.LIKELY, notes=[f"{release} asks for it."])
        elif not pin.startswith("=="):
            yield Offer(
                f"Or else upgrade `{caller}` to a release made for {used} as installed.",
                "packages",
                Rank.LIKELY,
            )


def _for_library(failure: Failure, release: Release) -> Offer | None:
    """An error inside a library may come from a version that the engine was not made for."""
    package = failure.raised_in
    if (
        not package
        or package == release.engine
        or pattern("steady").fullmatch(package)
        or failure.category not in ("code-defect", "environment", "model", "gpu-runtime")
    ):
        return None
    rank = Rank.SIGN + 6 if failure.category == "environment" else Rank.RISKY + 1
    name = distribution_of(package)
    offer = to_pinned(name, failure, release, rank)
    if offer is None and release.engine and base_of(package) == release.engine:
        offer = Offer(f"Install the `{name}` release that was made for {release}.", "packages", rank)
    if offer:
        offer.notes.insert(0, f"The error was raised inside {package}.")
    return offer


def _off_their_pins(failure: Failure, release: Release) -> Offer | None:
    """Of the installed versions that the release rules out, the nearest to the failure."""
    other_hardware = failure.facts.get("version.rocm") or failure.facts.get("version.cann")  # Other pins.
    exact = release.stated and release.versions in ([], [release.stated])
    if other_hardware or not exact or failure.category not in (*RUN_TIME, "environment", "model"):
        return None
    near = " ".join([failure.message[:300], *(place for _, place in failure.calls[:4])])
    offers = []
    for name, sign in _CLOSELY_BOUND.items():
        (pinned, pin), installed = release.pin(name), parsed(failure.facts.value(f"version.{name}"))
        if installed and not specifiers(pin).contains(installed, prereleases=True):
            # A checkout bears the last release's number, so many a sound installation is off its pins.
            shown = re.search(sign, near, re.IGNORECASE) or (name, failure.category) == (
                "transformers",
                "model",
            )
            notes = [f"{release} asks for it, and {installed} is installed."]
            rank = Rank.SIGN + 6 if shown else Rank.FAINT + 10
            offers.append(Offer(f"Install '{pinned}{pin}'.", "packages", rank, notes=notes))
    return max(offers, key=lambda offer: offer.rank, default=None)


def _having_import(failure: Failure) -> Offer | None:
    """The releases of an engine that have the module, class or function which another program imports."""
    found = _IMPORT.search(failure.message[:400])
    module = found and (found[2] or found[3])
    if not (found and module and (index := index_of(module.partition(".")[0]))):
        return None
    paths = [module.replace(".", "/") + ending for ending in (".py", "/__init__.py")]
    if found[1]:
        having = union(bits for path in paths for _, bits in index.spans(path, found[1]))
    else:
        having = union(map(index.having_file, paths))
    if having in (0, index.all):
        return None
    notes = [f"Those releases have {found[1] or module}."]
    action = f"Install {index.engine} {span(index.versions(having))}."
    return Offer(action, "packages", Rank.MISMATCH, notes=notes)
