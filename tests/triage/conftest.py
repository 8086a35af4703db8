import pytest

from tests.triage import archive, github_mock


@pytest.fixture
def github(monkeypatch):
    """The mock, holding the small tracker. It is the API host of this process and its children."""
    with github_mock.serve() as mock:
        mock.issues = [archive.rest_issue(*issue) for issue in archive.ISSUES]
        monkeypatch.setenv("GITHUB_API_URL", mock.url)
        monkeypatch.setenv("GH_TOKEN", "user-token")
        yield mock
