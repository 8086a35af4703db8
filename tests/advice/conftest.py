import pytest

from crashlens import pipeline
from crashlens.advice import Failure, advise
from crashlens.catalog.loader import load_catalog
from crashlens.catalog.schema import Signature
from crashlens.model.documents import Triggers, Window
from crashlens.parsers import facts
from crashlens.parsers.facts.index import FactIndex
from crashlens.read.paths import read_text


@pytest.fixture
def signature():
    def make(*remedies, **fields):
        defaults = {"action": "Do it.", "status": "confirmed", "source": "https://example.com/1"}
        base = {
            "id": "a",
            "title": "A",
            "requires": [{"event": {"message": "x"}}],
            "examples": {"matches": ["x"]},
        }
        return Signature.model_validate(base | {"workarounds": [defaults | one for one in remedies]} | fields)

    return make


@pytest.fixture
def advice():
    """The advice of some signatures for a launch, given as text."""

    def give(text, *signatures, **options):
        windows = (
            one for one in read_text("run.log", text, Triggers(facts.TRIGGERS)) if isinstance(one, Window)
        )
        index = FactIndex(fact for window in windows for fact in facts.parse(window))
        options = {"category": "host-resource", "phase": "serving", "outcome": "crash"} | options
        return advise(Failure(signatures=signatures, facts=index, **options))

    return give


@pytest.fixture
def diagnose(tmp_path):
    def run(*texts):
        (tmp_path / "server.log").write_text("".join(texts))
        return pipeline.examine([str(tmp_path / "server.log")], load_catalog([])).report.diagnosis

    return run
