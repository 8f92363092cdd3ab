# mypy: disable-error-code="import-not-found", allow-subclassing-any
"""Store the results of Stirrup's tools, and give the stored ones back in a replay."""

import io
from collections.abc import Callable
from typing import Any, Self

import httpx
from PIL import Image as Pillow
from stirrup.core import models as stirrup
from stirrup.utils.logging import AgentLoggerBase

from pytest_mka.agents.stirrup.replay import Replay
from pytest_mka.common import clock
from pytest_mka.common.errors import MkaError
from pytest_mka.common.text import one_line
from pytest_mka.models.messages import Image, ToolResult

_AFTER_A_BREAK = "[The run was interrupted here. An earlier try of this call may have left traces.]"


class Recorder(AgentLoggerBase):
    """Stirrup's logger is the one place that sees every result, also of calls that it refused."""

    def __init__(self, replay: Replay, on_result: Callable[[ToolResult], None]) -> None:
        self.depth = 0
        self._replay = replay
        self._on_result = on_result
        self._excused = clock.excused()

    def replaying(self, tool: Any) -> Any:
        """The same tool, which does not run again where its result is stored."""

        async def execute(arguments: object) -> Any:
            if stored := self._replay.peek(ToolResult):
                return stirrup.ToolResult(content=stored.text, success=not stored.is_error)
            try:
                return await tool.executor(arguments)
            except httpx.HTTPError as error:
                hint = "Check the network and BRAVE_API_KEY, and run again to resume"
                raise MkaError(f"{tool.name} failed: {one_line(str(error))}. {hint}.") from None

        return tool.model_copy(update={"executor": execute})

    def tool_result(self, tool_message: stirrup.ToolMessage) -> None:
        replay = self._replay
        self._on_result(replay.take(ToolResult) or replay.record(self._result(tool_message)))

    def _result(self, message: stirrup.ToolMessage) -> ToolResult:
        blocks = [message.content] if isinstance(message.content, str) else message.content
        words = [block for block in blocks if isinstance(block, str)]
        before, self._excused = self._excused, clock.excused()
        return ToolResult(
            call_id=message.tool_call_id,
            tool=message.name or "",
            text="\n".join([_AFTER_A_BREAK] * self._replay.is_all_replay + words),
            images=tuple(self._image(b.data) for b in blocks if not isinstance(b, str)),
            is_error=not message.success,
            seconds=max(0.0, (message.tool_duration or 0) - (self._excused - before)),
        )

    def _image(self, png: bytes) -> Image:
        size = Pillow.open(io.BytesIO(png), formats=["PNG"]).size
        return self._replay.transcript.add_image(png, "image/png", *size)

    def __enter__(self) -> Self:
        return self

    def _ignore(self, *_: object, **__: object) -> None:
        """The terminal is pytest's."""

    __exit__ = on_step = assistant_message = user_message = task_message = _ignore
    context_summarization_start = context_summarization_complete = _ignore
    debug = info = warning = error = _ignore
