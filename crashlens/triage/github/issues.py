"""Reads one issue, or all of a repository's."""

from collections.abc import Callable, Iterator

from crashlens.triage.case import Case
from crashlens.triage.github.address import IssueAddress
from crashlens.triage.github.client import Client, Refused
from crashlens.triage.records import case_from_record, is_pull_request

_PATIENCE = 3700  # The hourly limit is waited out.


def fetch_case(issue: IssueAddress) -> Case:
    with Client(str(issue)) as client:
        record = client.call("GET", issue.path)
        if record.get("comments") != 0:
            record["comments"] = list(client.pages(f"{issue.path}/comments"))
    return case_from_record(record, f"github:{issue.repository}", issue.number)


def fetch_texts(issue: IssueAddress) -> list[tuple[str, str]]:
    case = fetch_case(issue)
    return [*case.texts, *case.replies]


def repository_cases(repository: str, comments: bool | None, tell: Callable[[str], None]) -> Iterator[Case]:
    """Comments cost a request for each issue, so unless asked for they are read only with a token."""
    source = f"github:{repository}"
    with Client(source, patience=_PATIENCE, tell=tell) as client:
        # Oldest first, so that an issue opened meanwhile does not shift the pages.
        records = client.pages(f"/repos/{repository}/issues?state=all&sort=created&direction=asc")
        for place, record in enumerate(records, 1):
            if is_pull_request(record):
                continue
            number = record.get("number")
            if record.get("comments") and isinstance(number, int):
                if comments is None and not (comments := client.has_token):
                    tell(f"{source}: comments are not read without a token; set GH_TOKEN or give --comments")
                if comments:
                    try:
                        path = IssueAddress(repository, number).path
                        record["comments"] = list(client.pages(f"{path}/comments"))
                    except Refused as refusal:
                        if refusal.status not in (404, 410):  # deleted since it was listed
                            raise
                        tell(f"{source}#{number}: its comments are gone")
            yield case_from_record(record, source, place)
