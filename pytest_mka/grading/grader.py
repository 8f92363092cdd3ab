"""The model grader: a conversation for each batch of criteria, each in a fresh sandbox."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

from pytest_mka.common import limits, text
from pytest_mka.common.errors import RunStopped
from pytest_mka.documents.errors import RendererError
from pytest_mka.grading.record import RECORD_VERDICTS, Recorder
from pytest_mka.grading.room import judges_sandbox
from pytest_mka.grading.tampering import tampering_flags
from pytest_mka.loop import prompts
from pytest_mka.loop.conversation import Conversation, LoopLimits
from pytest_mka.loop.shell import SHELL, shell
from pytest_mka.loop.tool import Tool
from pytest_mka.loop.view_image import VIEW_IMAGE, view_image
from pytest_mka.models.client import Client
from pytest_mka.models.errors import ModelError, Outage
from pytest_mka.models.messages import ToolResult
from pytest_mka.sandbox import document_calls
from pytest_mka.sandbox.base import Sandbox, SandboxKind
from pytest_mka.store.attempt import Attempt
from pytest_mka.store.keys import VERSION, Identity, grading_folder_name
from pytest_mka.store.transcript import Transcript
from pytest_mka.store.verdicts import Grading, GradingFolder, VerdictFile
from pytest_mka.tasks.task import Criterion, Task

_SYSTEM = Path(__file__).with_name("grader.md.j2")
_CASE = Path(__file__).with_name("case.md.j2")
_LIMITS = LoopLimits(limits.GRADER_TURNS, limits.GRADER_SECONDS)
_ANSWER_SHOWN = 100_000
_FILES_LISTED = 100
_HANDED_OVER = (
    "Our automatic check could not decide this ({}). That is a limit of our tools, and no fault of "
    "the work. Judge it from the file's formulas and structure, with code where that helps."
)
_GAVE_UP = {
    "finished": "kept recording invalid verdicts",
    "refused": "refused",
    "no-tool-calls": f"was asked {limits.NUDGES} more times",
    "turn-limit": "used all its turns",
    "time-limit": "used all its time",
}


@dataclass(frozen=True)
class Case:
    """What is being judged."""

    task: Task
    attempt: Attempt
    verdict_file: VerdictFile
    grading: Grading
    unreadable: Mapping[str, str]
    """For criteria that come from a check, why it could not decide."""


@dataclass(frozen=True)
class ModelGrader:
    client: Client
    sandboxes: SandboxKind
    code: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def identity(self) -> Identity:
        tools = [vars(tool) for tool in (SHELL, VIEW_IMAGE, RECORD_VERDICTS)]
        instructions = text.digest(prompts.source(_SYSTEM), prompts.source(_CASE), tools)
        return {"model": self.client.spec.identity, VERSION: instructions, **self.code}

    def grade(self, case: Case, wanted: Mapping[str, Criterion]) -> dict[str, str]:
        """Get a vote into the file for each key. Returns why not, for those left without."""
        gave_up: dict[str, str] = {}
        name = grading_folder_name(self.identity)
        for folder in GradingFolder.all_of(case.attempt.folder, name):
            left = set(folder.keys.values()) - case.verdict_file.votes.keys()
            asked = {key: criterion.id for key, criterion in wanted.items() if key not in gave_up}
            is_wanted = all(folder.keys.get(asked.get(key, "")) == key for key in left)
            if folder.is_open and left and is_wanted:
                gave_up |= self._converse(case, folder)
        left_over = [
            key for key in wanted if key not in case.verdict_file.votes and key not in gave_up
        ]
        for batch in _batches(left_over):
            keys = {wanted[key].id: key for key in batch}
            folder = GradingFolder.create(case.attempt.folder, name, keys)
            gave_up |= self._converse(case, folder)
        return gave_up

    def _converse(self, case: Case, folder: GradingFolder) -> dict[str, str]:
        transcript = folder.transcript()
        try:
            with judges_sandbox(self.sandboxes, case.attempt) as sandbox:
                job = _Job(case, folder.keys, sandbox, transcript)
                ending = Conversation(self.client, transcript, job, _LIMITS).run()
        except (Outage, RunStopped):
            raise
        except ModelError:
            # The provider would reject this history again, so the next run starts a new one.
            folder.close()
            raise
        job.recorder.let_questioned_stand()
        folder.close()
        said = next((reply.text for reply in reversed(transcript.replies) if reply.text), "")
        why = f"the grader gave no verdict, and {_GAVE_UP[ending]}. Run again to retry."
        why += f" It last said: {text.one_line(said, 300)}" if said else ""
        return {folder.keys[name]: why for name in job.recorder.missing}


def conversations_for(criteria: int) -> int:
    return ceil(criteria / limits.GRADER_BATCH)


def _batches(keys: Sequence[str]) -> list[Sequence[str]]:
    """Of even size, and in the rubric's order, where neighbours tend to share evidence."""
    number = conversations_for(len(keys))
    return [keys[len(keys) * n // number : len(keys) * (n + 1) // number] for n in range(number)]


class _Job:
    def __init__(
        self, case: Case, keys: Mapping[str, str], sandbox: Sandbox, transcript: Transcript
    ) -> None:
        self._case = case
        self._criteria = [criterion for criterion in case.task.criteria if criterion.id in keys]
        self._sandbox = sandbox
        self._transcript = transcript
        self.recorder = Recorder(keys, case.grading.version, case.verdict_file, sandbox, transcript)
        submission = sandbox.room.workspace / "submission"
        self.tools: list[Tool[Any]] = [
            self._watched(shell(sandbox, lambda: _LIMITS.seconds - transcript.seconds)),
            view_image(sandbox, transcript, must_render=lambda path: submission in path.parents),
            self.recorder.tool,
        ]

    def opening(self) -> tuple[str, str]:
        task, attempt = self._case.task, self._case.attempt
        files = document_calls.survey(self._sandbox, "submission")
        self._case.verdict_file.add({}, tampering_flags(attempt.answer, files))
        case = prompts.render(
            _CASE,
            # No text can hold its own digest, so the answer cannot close its fence.
            fence=text.digest(task.prompt, attempt.answer),
            brief=task.prompt,
            answer=attempt.answer if len(attempt.answer) <= _ANSWER_SHOWN else None,
            files=[_file_line(file) for file in files[:_FILES_LISTED]],
            more_files=max(0, len(files) - _FILES_LISTED),
            criteria=[
                _criterion_line(criterion, self._case.unreadable.get(criterion.id))
                for criterion in self._criteria
            ],
        )
        return prompts.render(_SYSTEM, workspace=self._sandbox.workspace), case

    def is_done(self) -> bool:
        tries = sum(result.tool == RECORD_VERDICTS.name for result in self._transcript.results)
        fruitless = tries - sum(self._transcript.data("progress"))
        return self.recorder.has_last_word or fruitless >= limits.GRADER_REJECTIONS

    def nudge(self) -> str:
        return self.recorder.nudge()

    def _watched(self, tool: Tool[Any]) -> Tool[Any]:
        """If `mka inspect` breaks, the grader must not go on to judge what it could not see."""

        def run(arguments: Any) -> ToolResult:
            log = self._sandbox.room.fault_log
            log.write_bytes(b"")
            result = tool.run(arguments)
            if faults := log.read_text(errors="replace"):
                raise RendererError(text.one_line(faults, 600))
            return result

        return replace(tool, run=run)


def _file_line(file: Mapping[str, Any]) -> str:
    facts = {name: file[name] for name in ("kind", "bytes", "pages", "problem", "note")}
    hidden = len(file["hidden"]) or None
    return _line({"path": f"submission/{file['path']}", **facts, "hidden_passages": hidden})


def _criterion_line(criterion: Criterion, unreadable: str | None) -> str:
    """Neither weight nor split: they could only sway the verdict."""
    return _line(
        {
            "id": criterion.id,
            "text": criterion.text,
            "reference": criterion.reference,
            "target": criterion.target or None,
            "penalty": criterion.is_penalty or None,
            "note": unreadable and _HANDED_OVER.format(unreadable),
        }
    )


def _line(facts: Mapping[str, object]) -> str:
    return json.dumps({k: v for k, v in facts.items() if v is not None}, ensure_ascii=False)
