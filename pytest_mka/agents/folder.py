"""Hand in work that exists already: a reference, its flawed twins, or work made elsewhere."""

import hashlib
from abc import abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_mka.agents.base import Agent, Traits
from pytest_mka.common import limits, text
from pytest_mka.common.errors import FileError
from pytest_mka.common.folders import authors_files, digests, refuse_placeholders
from pytest_mka.common.user_files import decode
from pytest_mka.records.spend import Spend, Tokens
from pytest_mka.store.attempt import AttemptFolder, Work
from pytest_mka.store.keys import Identity
from pytest_mka.tasks.task import Task
from pytest_mka.tasks.twins import read_twins

_ANSWER = "answer.md"


class FolderAgent(Agent):
    """In the folder, answer.md is the final answer and all else is submitted."""

    name: str
    traits = Traits(does_task=False, paid=False, sandboxed=False)
    spend = Spend(turns=0, seconds=0, tokens=Tokens(), cost_usd=0)

    @abstractmethod
    def files(self, task: Task, repeat: int) -> dict[str, Path]: ...

    @property
    def identity(self) -> Identity:
        return {"name": self.name}

    @property
    def run_name(self) -> str:
        return self.name

    def extra_inputs(self, task: Task, repeat: int) -> Mapping[str, Any]:
        try:
            return {self.name: digests(self.files(task, repeat))}
        except FileError:
            # `run` says so, on this task's own criteria.
            return {self.name: None}

    def run(self, task: Task, folder: AttemptFolder) -> Work:
        return self.work(task, folder.repeat)

    def work(self, task: Task, repeat: int) -> Work:
        files = self.files(task, repeat)
        answer = files.pop(_ANSWER, None)
        return Work(decode(answer) if answer else "", files, "finished", self.spend)


class Reference(FolderAgent):
    name = "reference"

    def files(self, task: Task, repeat: int) -> dict[str, Path]:
        return _deliverables(task.reference_folder, is_trusted=True)


class Flawed(FolderAgent):
    """Each repeat is one twin."""

    name = "flawed"

    def repeats(self, task: Task, requested: int) -> int:
        return len(read_twins(task))

    def planted_faults(self, task: Task, repeat: int) -> Collection[str]:
        return read_twins(task)[repeat - 1].fails

    def files(self, task: Task, repeat: int) -> dict[str, Path]:
        return _deliverables(read_twins(task)[repeat - 1].folder, is_trusted=True)


@dataclass
class Submissions(FolderAgent):
    """Work made elsewhere, in a folder for each task."""

    root: Path
    name = "submissions"
    spend = Spend()

    @property
    def run_name(self) -> str:
        return text.slug(f"{self.name}-{self.root.name}")

    def files(self, task: Task, repeat: int) -> dict[str, Path]:
        if task.id.startswith("/") or ".." in task.id.split("/"):
            raise FileError(task.file, f"the id {task.id!r} leads outside {self.root}. Change it.")
        return _deliverables(self.root / task.id, is_trusted=False)


@dataclass
class OneSubmission(FolderAgent):
    """Work made elsewhere for one task. It has the keys that it would have among `Submissions`."""

    folder: Path | None
    answer: str | None
    """In place of answer.md."""
    name = Submissions.name
    spend = Submissions.spend

    def files(self, task: Task, repeat: int) -> dict[str, Path]:
        return _deliverables(self.folder, is_trusted=False) if self.folder else {}

    def extra_inputs(self, task: Task, repeat: int) -> Mapping[str, Any]:
        if self.answer is None:
            return super().extra_inputs(task, repeat)
        files = digests(self._beside_the_answer(task))
        name = f"./{_ANSWER}" if _ANSWER in files else _ANSWER
        return {self.name: files | {name: hashlib.sha256(self.answer.encode()).hexdigest()}}

    def work(self, task: Task, repeat: int) -> Work:
        if self.answer is None:
            return super().work(task, repeat)
        return Work(self.answer, self._beside_the_answer(task), "finished", self.spend)

    def _beside_the_answer(self, task: Task) -> dict[str, Path]:
        """An answer.md that says something else is a deliverable like any other."""
        files = self.files(task, 1)
        if _ANSWER in files and files[_ANSWER].read_bytes() == (self.answer or "").encode():
            del files[_ANSWER]
        return files


def _deliverables(source: Path, *, is_trusted: bool) -> dict[str, Path]:
    files = authors_files(source, follow_links=is_trusted)
    if not source.is_dir() or (is_trusted and not files):
        raise FileError(source, "there is no work to submit. Put the deliverable there.")
    size = sum(path.stat().st_size for path in files.values())
    if len(files) > limits.SUBMISSION_FILES or size > limits.SUBMISSION_BYTES:
        most = f"{limits.SUBMISSION_FILES:,} files or {text.size(limits.SUBMISSION_BYTES)}"
        raise FileError(source, f"it holds more than {most}. Leave only the deliverables.")
    refuse_placeholders(files)
    return files
