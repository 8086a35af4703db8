# Answers a new issue with crashlens's diagnosis, but only at high confidence.
# Copy this file to .github/workflows/ and fill in CRASHLENS_SOURCE.
name: Answer new issues

on:
  issues:
    types: [opened, edited]

permissions:
  issues: write

# Two runs for one issue could each add a comment.
concurrency:
  group: crashlens-${{ github.event.issue.number }}

jobs:
  answer:
    if: github.event.issue.state == 'open'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install crashlens
        env:
          # The git URL of crashlens, at a commit that you have read.
          CRASHLENS_SOURCE: git+https://HOST/OWNER/REPOSITORY.git@COMMIT
        run: python -m pip install "crashlens-forensics @ $CRASHLENS_SOURCE"

      # The issue's text never passes through the shell: crashlens fetches it from the API. It also stays
      # out of this job's log, where the runner would take some lines for commands.
      - name: Diagnose, and answer if sure
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUE_URL: ${{ github.event.issue.html_url }}
        run: |
          crashlens analyze "$ISSUE_URL" --format json --output report.json
          confidence=$(python -c 'import json; print((json.load(open("report.json"))["diagnosis"] or {}).get("confidence"))')
          if [ "$confidence" = high ]; then
            crashlens analyze "$ISSUE_URL" --post "$ISSUE_URL" --yes > /dev/null 2> post.log || { tail -n 1 post.log; exit 1; }
          fi
