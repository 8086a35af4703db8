"""Tells from an exception that two installed packages do not fit each other."""

import builtins
import re
import sys
from functools import cache
from typing import Any, NamedTuple

from crashlens.advice.release_index import INDEXED, releases_of
from crashlens.engines import ENGINE_NAMES, section
from crashlens.model.events import Event, Kind
from crashlens.support.text import deferred

REMOTE_CODE = "transformers_modules"

_INSTALLED = deferred(r".*(?:site|dist)-packages/(\w+)")
# An engine has folders that are named after the libraries they wrap.
_ENGINES_OWN = deferred(r"(?:.*/)?(sglang(?=/srt/)|vllm(?=/(?:v1|model_executor|distributed)/))")
_CHECKED_OUT = deferred(
    r"(?:.*/)?(transformers_modules|vllm(?:_(?:ascend|omni|gaudi|spyre))?|sglang|sgl_kernel|tensorrt_llm"
    r"|ktransformers|kt_kernel|flashinfer|lmcache|aiter|transformers)/(?!(?:examples?|tests?|benchmarks?)/)"
)
_TRIMMED = deferred(r"(?!(?:examples?|tests?|benchmarks?|scripts|src|srt|v1|python)/)([a-z]\w+)/")
_LACKS = deferred(
    r"cannot import name '\w+' from '(\w+)|No module named '(\w+)\."
    r"|^\w+: module '(\w+)[\w.]*' has no attribute"
    r"|operator (\w+)::\w+ does not exist|'_OpNamespace' '(sgl_kernel)' object has no attribute"
)
_SYMBOL = deferred(r"(\S{1,300}\.so)[.\d]*: undefined symbol: (_ZN\w{0,3}?(?:c10|at|torch)|nccl)")
_CHANGED = deferred(
    r"AttributeError: (?:type object )?'?(\w+)'? (?:object )?has no attribute"
    r"|TypeError: ([\w.]+)\(\) (?:got an unexpected keyword|got multiple values|got some pos"
    r"|missing \d+ required|takes )"
    r"|TypeError: (\w+)\(\): incompatible function arguments"
    r"|(sgl_kernel|vllm)::\w+\(\) (?:expected|is missing)"
)
_RELAYS = deferred(r"importlib|torch/_ops\.py")  # They import or call on behalf of the frame before.
_BUILT_IN = ("NoneType", "Tensor", "Parameter", *dir(builtins))


class Mismatch(NamedTuple):
    """By import name. `caller` wants something of `provider` that the installed one lacks."""

    caller: str | None
    provider: str


@cache
def _known() -> dict[str, Any]:
    return dict(section("packages")["python"])


def distribution_of(package: str) -> str:
    """The name to install a package by."""
    return str(_known()["distributions"].get(package, package.lower().replace("_", "-")))


def definer_of(name: str) -> str | None:
    """The package that a well-known class or function is from."""
    return next((owner for owner, own in _known()["defines"].items() if re.search(own, name)), None)


def _is_engine(package: str | None) -> bool:
    return (package or "").replace("_", "-") in ENGINE_NAMES


def package_of(file: str | None) -> str | None:
    path = (file or "")[-300:].replace("\\", "/")
    found = (
        _INSTALLED.match(path) or _ENGINES_OWN.match(path) or _CHECKED_OUT.match(path) or _TRIMMED.match(path)
    )
    return found[1] if found and found[1] not in sys.stdlib_module_names else None


def mismatch_in(event: Event) -> Mismatch | None:
    """None where the exception shows no more than a fault inside one package."""
    if event.kind not in (Kind.EXCEPTION, Kind.ERROR):
        return None
    text = event.text[:1000]
    packages = [package for frame in event.frames if (package := package_of(frame.file))]
    caller = package_of(next((f.file for f in event.frames if not _RELAYS.search(f.file or "")), None))
    if found := _SYMBOL.search(text):
        return Mismatch(package_of(found[1]) or caller, "nccl" if found[2] == "nccl" else "torch")
    if found := _LACKS.search(text):
        provider = found[found.lastindex or 0]
        # A lazy module raises in its own `__getattr__`, on behalf of the package before it.
        if caller == provider and event.frames[0].function == "__getattr__":
            caller = next((package for package in packages if package != provider), None)
        if provider in (caller, REMOTE_CODE, "__main__") or provider in sys.stdlib_module_names:
            return None
        # An engine's own imports hold, but for its compiled modules (`vllm._C`), so another program asked.
        foreign = event.type != "AttributeError" and "._" not in text
        return Mismatch(caller, provider) if caller or foreign or not _is_engine(provider) else None
    if found := _CHANGED.search(text):
        provider = _owner(found[found.lastindex or 0], event, caller)
        if provider and provider != caller:
            return Mismatch(caller, provider)
    return _failed_on_import(event)


def _owner(name: str, event: Event, caller: str | None) -> str | None:
    """The package that defines a class or function. The error does not say, and it is not on the stack."""
    if name in _BUILT_IN:
        return None
    if owner := definer_of(name):
        return owner
    code = event.frames[0].code or "" if event.frames else ""
    call = re.search(rf"\b(\w+)\.[\w.]*{name.split('.')[-1]}\(", code[:300])
    if event.type == "TypeError" and call and _is_required(call[1]):
        return call[1]
    # A library's own tests would have caught a slip inside it, so the class is of what it builds on.
    return base_of(caller)


def _is_required(package: str) -> bool:
    asked = (releases_of(engine).having("requirements", distribution_of(package)) for engine in INDEXED)
    return package in _known()["defines"] or any(asked)


def base_of(package: str | None) -> str | None:
    """The package whose classes a library handles."""
    base: str | None = _known()["builds_on"].get(package)
    return base


def sole_user_of(package: str) -> str | None:
    """The one library that is known to build on a package."""
    users = [user for user, base in _known()["builds_on"].items() if base == package]
    return users[0] if len(users) == 1 else None


def _failed_on_import(event: Event) -> Mismatch | None:
    """One package, as it was imported, called another, which refused the call."""
    if event.type not in ("ValueError", "TypeError", "AttributeError"):
        return None
    depth = next((at for at, frame in enumerate(event.frames) if frame.function == "<module>"), 0)
    called = {package_of(frame.file) for frame in event.frames[:depth]}
    caller = package_of(event.frames[depth].file) if depth else None
    provider = called.pop() if len(called) == 1 else None
    return (
        Mismatch(caller, provider)
        if caller and provider and provider != caller and not _is_engine(provider)
        else None
    )
