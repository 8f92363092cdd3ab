"""Criteria that the brief pins to a file name, or to a key of the tracker's record."""

import json
import re
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def report_file(submission: Submission) -> None:
    report, project = submission.file("solar_screening.docx"), EXPECTED["project"]
    assert re.search(project.replace("-", r"\W*"), report.text), f"it does not quote {project}"
    assert report.page_count <= EXPECTED["maximum_pages"], f"it has {report.page_count} pages"


def ward(submission: Submission) -> None:
    found = submission.file("record.json").json("ward")
    name = str(found).lower().removesuffix("ward").strip()
    assert name == EXPECTED["ward"].lower(), f"the record names {found!r}"


def first_footprint(submission: Submission) -> None:
    found = submission.file("record.json").json("first_footprint")
    assert str(found).strip().upper() == EXPECTED["first_footprint"], f"the record gives {found!r}"


def scheme_mwh(submission: Submission) -> None:
    found = submission.file("record.json").json("scheme_mwh")
    least, most = EXPECTED["scheme_mwh"]
    assert type(found) in (int, float) and least <= found <= most, f"the record gives {found!r}"


def qualifies(submission: Submission) -> None:
    found = submission.file("record.json").json("qualifies")
    assert found is EXPECTED["qualifies"], f"the record gives {found!r}"
