"""What the agents that run in our sandbox share."""

from pytest_mka.agents.finish import deliverables
from pytest_mka.common.errors import writing
from pytest_mka.common.folders import Files, authors_files
from pytest_mka.common.text import slug
from pytest_mka.models.spec import ModelSpec
from pytest_mka.sandbox.base import Sandbox, SandboxFolders
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.files import RESTORE, Damaged
from pytest_mka.store.transcript import Transcript
from pytest_mka.tasks.task import Task


def agents_room(task: Task, folder: AttemptFolder, transcript: Transcript) -> SandboxFolders:
    """New, or as an earlier process left it."""
    room = SandboxFolders(folder.room, read_only={"input": authors_files(task.input_folder)})
    if not transcript.entries:
        with writing(room.folder):
            (room.workspace / "output").mkdir(parents=True, exist_ok=True)
    elif not room.workspace.is_dir():
        raise Damaged(room.workspace, f"the agent's files are gone. {RESTORE}")
    return room


def as_left(sandbox: Sandbox, transcript: Transcript) -> tuple[str, Files]:
    """The answer and the files of an agent that did not finish."""
    said = [reply.text for reply in transcript.replies if not reply.calls and reply.text.strip()]
    return said[-1] if said else "", deliverables(sandbox, (), salvage=True)


def run_name(
    model: ModelSpec, *, harness: str | None = None, vision: bool, web: bool = False
) -> str:
    parts = [harness, model.name, model.effort, not vision and "no-vision", web and "web"]
    return slug("-".join(part for part in parts if part))
