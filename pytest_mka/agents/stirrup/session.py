# mypy: disable-error-code="import-not-found"
"""Put Stirrup's agent together, and run it."""

import asyncio
from contextlib import closing
from typing import TYPE_CHECKING, Any

from stirrup.core.exceptions import ContextOverflowError
from stirrup.core.models import ToolResult
from stirrup.tools.finish import SIMPLE_FINISH_TOOL, FinishParams
from stirrup.tools.view_image import ViewImageToolProvider
from stirrup.tools.web import WebToolProvider

from pytest_mka.agents.stirrup.model import Ended, ModelBridge
from pytest_mka.agents.stirrup.recorder import Recorder
from pytest_mka.agents.stirrup.replay import Replay
from pytest_mka.agents.stirrup.submission import INSTRUCTIONS, named_files
from pytest_mka.agents.stirrup.workspace import Workspace
from pytest_mka.loop.conversation import Ending
from pytest_mka.models.errors import ContextOverflow
from pytest_mka.sandbox.base import BadPath, Sandbox
from pytest_mka.store.transcript import Transcript
from stirrup import Agent

if TYPE_CHECKING:
    from pytest_mka.agents.stirrup import StirrupAgent


def run_session(
    settings: "StirrupAgent", brief: str, sandbox: Sandbox, transcript: Transcript
) -> tuple[Ending, FinishParams | None]:
    # asyncio.run would hold Ctrl-C back until the next pause, and our calls block without one.
    with closing(asyncio.new_event_loop()) as loop:
        try:
            finish = loop.run_until_complete(_run(settings, brief, sandbox, Replay(transcript)))
        except Ended as ended:
            return ended.ending, None
        except ContextOverflowError as overflow:
            hint = "Use a model with more context, or try anew with --mka-fresh"
            raise ContextOverflow(f"Stirrup gave up: {overflow}. {hint}.") from None
    return "finished" if finish else "turn-limit", finish


async def _run(settings: "StirrupAgent", brief: str, sandbox: Sandbox, replay: Replay) -> Any:
    loop_limits = settings.loop_limits
    model = ModelBridge(settings.client, replay, loop_limits.seconds)
    recorder = Recorder(replay, model.add_result)
    agent = Agent(
        model,
        "agent",
        max_turns=loop_limits.turns,
        system_prompt=INSTRUCTIONS,
        tools=[
            Workspace(sandbox, lambda: loop_limits.seconds - replay.transcript.seconds),
            *([ViewImageToolProvider()] if settings.vision else []),
            *([WebToolProvider()] if settings.web else []),
        ],
        finish_tool=_finish_within_limits(sandbox),
        # The model layer puts each picture where its protocol allows one.
        text_only_tool_responses=False,
        logger=recorder,
    )
    # Stirrup's own cache, in the user's home, is left alone.
    async with agent.session(
        input_files="input", cache_on_interrupt=False, clear_cache_on_success=False
    ) as session:
        session.tools.update({name: recorder.replaying(t) for name, t in session.tools.items()})
        finish, _, _ = await session.run(brief)
    return finish


def _finish_within_limits(sandbox: Sandbox) -> Any:
    finish: Any = SIMPLE_FINISH_TOOL

    async def execute(arguments: FinishParams) -> Any:
        result = await finish.executor(arguments)
        try:
            if result.success:
                named_files(sandbox, arguments.paths)
        except BadPath as problem:
            return ToolResult(content=f"ERROR: {problem}", success=False)
        return result

    return finish.model_copy(update={"executor": execute})
