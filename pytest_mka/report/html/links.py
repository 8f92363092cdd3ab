"""The names of a report's pages, and the way from one to another."""

import os
from dataclasses import dataclass
from urllib.parse import quote

from pytest_mka.common.text import digest, slug
from pytest_mka.report.html.runs import Run


def page_name(*parts: str | int) -> str:
    """The same in every report, so that a link outlives the next one."""
    return f"{'-'.join(slug(str(part))[:50] for part in parts)}-{digest(*parts, length=8)}.html"


def anchor(criterion: str) -> str:
    return "c-" + quote(criterion, safe="", errors="backslashreplace")


def address(file_name: str) -> str:
    return quote(os.fsencode(file_name))


@dataclass(frozen=True)
class Links:
    """As seen from the front page, or from a page in its folder."""

    home: str
    folder: str
    has_one_run: bool

    def file(self, name: str) -> str:
        return self.folder + name

    def run(self, run: Run) -> str:
        return self.home if self.has_one_run else self.file(page_name(run.name))

    def attempt(self, run: Run, task: str, repeat: int | None = None) -> str:
        return self.file(page_name(run.name, task, repeat or run.repeats[task][0]))

    def criterion(self, run: Run, task: str, criterion: str) -> str:
        page = self.attempt(run, task, run.telling_repeat(task, criterion))
        return f"{page}#{anchor(criterion)}"
