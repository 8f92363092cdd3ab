"""Criteria that the brief pins to the markup of incident_review.html."""

import json
import re
from datetime import datetime
from html.parser import HTMLParser
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))
STYLE_ADDRESS = re.compile(r"""(?:url\(\s*["']?|@import\s+["'])([^"')]*)""", re.IGNORECASE)
# A style's data address may hold an SVG picture that refers to its own parts with %23.
INSIDE = ("data:", "#", "%23")


class _Page(HTMLParser):
    def __init__(self, submission: Submission) -> None:
        super().__init__()
        self.tags: list[tuple[str, str]] = []
        self.loads: list[str] = []
        self.words = 0
        self._within = ""
        content = submission.file("incident_review.html").path.read_bytes()
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
        try:
            self.feed(content.decode(encoding, "replace"))
        except ValueError as error:
            raise AssertionError(f"incident_review.html cannot be parsed: {error}") from None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._within = tag
        values = {name: (value or "").strip() for name, value in attrs}
        if tag == "meta":
            self.tags.append((values.get("name", "").lower(), values.get("content", "")))
        names = ["src", "data"] if tag == "object" else ["src"]
        if tag in ("image", "use") or "stylesheet" in values.get("rel", "").lower():
            names += ["href", "xlink:href"]
        self.loads += [values.get(name, "") for name in names]
        self.loads += STYLE_ADDRESS.findall(values.get("style", ""))

    def handle_endtag(self, tag: str) -> None:
        self._within = ""

    def handle_data(self, data: str) -> None:
        if self._within == "style":
            self.loads += STYLE_ADDRESS.findall(re.sub(r"(?s)/\*.*?(\*/|$)", "", data))
        else:
            self.words += len(data.split())


def tag_severity(submission: Submission) -> None:
    found = _tag(submission, "severity")
    assert found == EXPECTED["severity"], f"incident-severity is {found!r:.40}"


def tag_change(submission: Submission) -> None:
    found = _tag(submission, "change")
    assert found == EXPECTED["change"], f"incident-change is {found!r:.40}"


def tag_start(submission: Submission) -> None:
    _assert_time(submission, "start")


def tag_end(submission: Submission) -> None:
    _assert_time(submission, "end")


def self_contained(submission: Submission) -> None:
    page = _Page(submission)
    assert page.words >= 100, f"the page has only {page.words} words"
    outside = [name for name in page.loads if name and not name.lower().startswith(INSIDE)]
    assert not outside, f"the page loads {outside[:3]}"


def _tag(submission: Submission, name: str) -> str:
    found = {value.upper() for key, value in _Page(submission).tags if key == f"incident-{name}"}
    assert len(found) == 1, f"the page gives {len(found)} values for incident-{name}"
    return found.pop()


def _assert_time(submission: Submission, name: str) -> None:
    found = _tag(submission, name)
    try:
        time = datetime.fromisoformat(found)
    except ValueError:
        raise AssertionError(f"incident-{name} is {found!r:.40}, not a time") from None
    assert time == datetime.fromisoformat(EXPECTED[name]), f"incident-{name} is {found}"
