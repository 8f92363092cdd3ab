"""Hand in the task author's own deliverable, to test the rubric and the grader."""

from collections.abc import Mapping
from typing import Any

from pytest_mka.errors import FileError
from pytest_mka.folders import authors_files, digests, refuse_placeholders
from pytest_mka.spend import Spend, Tokens
from pytest_mka.store.attempt import AttemptFolder, Work
from pytest_mka.tasks.task import Task
from pytest_mka.typed_files import decode


class ReferenceAgent:
    @property
    def identity(self) -> Mapping[str, Any]:
        return {"name": "reference"}

    def reads(self, task: Task) -> Mapping[str, Any]:
        return {"reference": digests(authors_files(task.reference_folder))}

    def work(self, task: Task, folder: AttemptFolder) -> Work:
        files = authors_files(task.reference_folder)
        if not files:
            raise FileError(
                task.reference_folder,
                "there is no reference to submit. Put the deliverable there, or name a model.",
            )
        refuse_placeholders(files)
        answer = files.pop("answer.md", None)
        nothing = Spend(turns=0, seconds=0, tokens=Tokens(), cost_usd=0)
        return Work(decode(answer) if answer else "", files, "finished", nothing)
