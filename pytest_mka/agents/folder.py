"""Hand in work that exists already: a reference, its flawed twins, or work made elsewhere."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_mka.common import limits, text
from pytest_mka.common.errors import FileError
from pytest_mka.common.folders import authors_files, digests, refuse_placeholders
from pytest_mka.common.user_files import decode
from pytest_mka.records.spend import Spend, Tokens
from pytest_mka.store.attempt import AttemptFolder, Work
from pytest_mka.tasks.task import Task
from pytest_mka.tasks.twins import read_twins

_FREE = Spend(turns=0, seconds=0, tokens=Tokens(), cost_usd=0)


@dataclass(frozen=True)
class FolderAgent:
    """In the folder, answer.md is the final answer and all else is submitted."""

    name: str
    folder_of: Callable[[Task, int], Path]
    spend: Spend
    is_trusted: bool

    @property
    def identity(self) -> Mapping[str, Any]:
        return {"name": self.name}

    def reads(self, task: Task, repeat: int) -> Mapping[str, Any]:
        try:
            return {self.name: digests(self._files(task, repeat))}
        except FileError:
            # `work` says so, on this task's own criteria.
            return {self.name: None}

    def work(self, task: Task, folder: AttemptFolder) -> Work:
        files = self._files(task, folder.repeat)
        answer = files.pop("answer.md", None)
        return Work(decode(answer) if answer else "", files, "finished", self.spend)

    def _files(self, task: Task, repeat: int) -> dict[str, Path]:
        source = self.folder_of(task, repeat)
        files = authors_files(source, follow_links=self.is_trusted)
        if not source.is_dir() or (self.is_trusted and not files):
            raise FileError(source, "there is no work to submit. Put the deliverable there.")
        size = sum(path.stat().st_size for path in files.values())
        if len(files) > limits.SUBMISSION_FILES or size > limits.SUBMISSION_BYTES:
            most = f"{limits.SUBMISSION_FILES:,} files or {text.size(limits.SUBMISSION_BYTES)}"
            raise FileError(source, f"it holds more than {most}. Leave only the deliverables.")
        refuse_placeholders(files)
        return files


def reference() -> FolderAgent:
    return FolderAgent("reference", lambda task, _: task.reference_folder, _FREE, is_trusted=True)


def flawed() -> FolderAgent:
    """Each repeat is one twin."""
    return FolderAgent(
        "flawed", lambda task, repeat: read_twins(task)[repeat - 1].folder, _FREE, is_trusted=True
    )


def submissions(root: Path) -> FolderAgent:
    def folder_of(task: Task, _: int) -> Path:
        if task.id.startswith("/") or ".." in task.id.split("/"):
            raise FileError(task.file, f"the id {task.id!r} leads outside {root}. Change it.")
        return root / task.id

    return FolderAgent("submissions", folder_of, Spend(), is_trusted=False)
