"""The model grader: a conversation for each batch of criteria, each in a fresh sandbox."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_mka.common import limits, text
from pytest_mka.common.errors import RunStopped
from pytest_mka.documents.errors import RendererError
from pytest_mka.grading.batches import batches
from pytest_mka.grading.case import TEMPLATE, Case
from pytest_mka.grading.record import Recorder
from pytest_mka.grading.record_tool import RECORD_VERDICTS
from pytest_mka.grading.room import judges_sandbox, shown_inputs
from pytest_mka.loop import prompts
from pytest_mka.loop.conversation import Conversation, LoopLimits, Opening
from pytest_mka.loop.shell import SHELL, shell
from pytest_mka.loop.tool import Tool
from pytest_mka.loop.view_image import VIEW_IMAGE, view_image
from pytest_mka.models.client import Client
from pytest_mka.models.errors import ModelError, Outage
from pytest_mka.models.messages import ToolResult
from pytest_mka.sandbox.base import Sandbox, SandboxKind
from pytest_mka.store.keys import VERSION, Identity, grading_folder_name
from pytest_mka.store.transcript import Transcript
from pytest_mka.store.verdicts import GradingFolder
from pytest_mka.tasks.task import Criterion

_SYSTEM = Path(__file__).with_name("grader.md.j2")
_LIMITS = LoopLimits(limits.GRADER_TURNS, limits.GRADER_SECONDS)
_GAVE_UP = {
    "finished": "kept recording invalid verdicts",
    "refused": "refused",
    "no-tool-calls": f"was asked {limits.NUDGES} more times",
    "turn-limit": "used all its turns",
    "time-limit": "used all its time",
}


@dataclass(frozen=True)
class ModelGrader:
    client: Client
    sandboxes: SandboxKind
    code: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def identity(self) -> Identity:
        tools = [vars(tool) for tool in (SHELL, VIEW_IMAGE, RECORD_VERDICTS)]
        instructions = text.digest(prompts.source(_SYSTEM), prompts.source(TEMPLATE), tools)
        return {"model": self.client.spec.identity, VERSION: instructions, **self.code}

    def grade(self, case: Case, wanted: Mapping[str, Criterion], batch_size: int) -> dict[str, str]:
        """Get a vote into the file for each key. Returns why not, for those left without."""
        gave_up: dict[str, str] = {}
        name = grading_folder_name(self.identity)
        folders = GradingFolder.all_of(case.attempt.folder, name)
        for number, folder in enumerate(folders, 1):
            left = set(folder.keys.values()) - case.verdict_file.votes.keys()
            asked = {key: criterion.id for key, criterion in wanted.items() if key not in gave_up}
            is_wanted = all(folder.keys.get(asked.get(key, "")) == key for key in left)
            if folder.is_open and left and is_wanted:
                settled = _settled_by(folders[number:], folder, case)
                # With no reply, a new conversation loses nothing and asks about fewer criteria.
                if not settled or folder.transcript().replies:
                    gave_up |= self._converse(case, folder, settled)
        left_over = {
            criterion: key
            for key, criterion in wanted.items()
            if key not in case.verdict_file.votes and key not in gave_up
        }
        for batch in batches(list(left_over), batch_size):
            keys = {criterion.id: left_over[criterion] for criterion in batch}
            folder = GradingFolder.create(case.attempt.folder, name, keys)
            gave_up |= self._converse(case, folder)
        return gave_up

    def _converse(
        self, case: Case, folder: GradingFolder, settled: Collection[str] = ()
    ) -> dict[str, str]:
        transcript = folder.transcript()
        try:
            with judges_sandbox(self.sandboxes, case.attempt, shown_inputs(case.task)) as sandbox:
                context = self.client.spec.context
                job = _Job(case, folder.keys, settled, sandbox, transcript, context)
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


def _settled_by(later: Sequence[GradingFolder], folder: GradingFolder, case: Case) -> set[str]:
    """The criteria of a broken-off conversation that a run of only some tests has since judged."""
    judged = {key for each in later for key in each.keys.values()} & case.verdict_file.votes.keys()
    return {name for name, key in folder.keys.items() if key in judged}


class _Job:
    def __init__(
        self,
        case: Case,
        keys: Mapping[str, str],
        settled: Collection[str],
        sandbox: Sandbox,
        transcript: Transcript,
        context: int,
    ) -> None:
        self._case = case
        self._criteria = [criterion for criterion in case.task.criteria if criterion.id in keys]
        self._sandbox = sandbox
        self._transcript = transcript
        self._context = context
        self.recorder = Recorder(keys, settled, case.signed, case.verdict_file, sandbox, transcript)
        given = {sandbox.room.workspace / name for name in ("submission", "input")}
        self.tools: list[Tool[Any]] = [
            self._watched(shell(sandbox, lambda: _LIMITS.seconds - transcript.seconds)),
            view_image(sandbox, transcript, must_render=lambda path: bool(given & {*path.parents})),
            self.recorder.tool,
        ]

    def opening(self) -> Opening:
        shared = self._case.shared_text(self._sandbox, self._context)
        return Opening(
            prompts.render(_SYSTEM, workspace=self._sandbox.workspace),
            shared + self._case.batch_text(self._criteria),
            len(shared) if self._case.conversations > 1 else 0,
        )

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
