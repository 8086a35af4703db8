"""GitHub's REST API: reading issues and posting a comment. Importing this package loads no HTTP library."""

from crashlens.triage.github.address import is_issue_url, parse_issue


def fetch_issue_texts(url: str) -> list[tuple[str, str]]:
    """An issue's title and body, then each comment, with the names to cite them by."""
    from crashlens.triage.github.issues import fetch_texts

    return fetch_texts(parse_issue(url))


__all__ = ["fetch_issue_texts", "is_issue_url", "parse_issue"]
