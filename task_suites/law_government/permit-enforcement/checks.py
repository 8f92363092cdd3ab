"""Criteria that the brief pins to a file name, or to a key of the case system's record."""

import json
import re
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def report_file(submission: Submission) -> None:
    memo, permit = submission.file("enforcement_memo.docx"), EXPECTED["permit"]
    assert memo.page_count <= EXPECTED["maximum_pages"], f"it has {memo.page_count} pages"
    assert re.search(permit.replace("-", r"\W*"), memo.text), f"it does not quote {permit}"


def breached(submission: Submission) -> None:
    found = submission.file("record.json").json("breached")
    assert isinstance(found, list), f"the record gives {found!r}, not a list"
    numbers = sorted(str(entry).strip() for entry in found)
    assert numbers == EXPECTED["breached"], f"the record lists {numbers}"


def points(submission: Submission) -> None:
    found = submission.file("record.json").json("points")
    assert found in (EXPECTED["points"], str(EXPECTED["points"])), f"the record gives {found!r}"


def response(submission: Submission) -> None:
    found = submission.file("record.json").json("response")
    assert str(found).strip().upper() == EXPECTED["response"], f"the record gives {found!r}"
