"""The `shell` tool."""

from collections.abc import Callable

from pydantic import BaseModel, Field

from pytest_mka.common import limits
from pytest_mka.loop.tool import Tool, object_schema
from pytest_mka.models.messages import ToolResult, ToolSchema
from pytest_mka.sandbox import renders
from pytest_mka.sandbox.base import Completed, Sandbox

SHELL = ToolSchema(
    "shell",
    "Run a bash command in the workspace, and get its output and exit status. Each call is a new "
    "shell with no input: files last, but variables, `cd` and background processes do not.",
    object_schema(
        {"command": {"type": "string"}},
        {
            "timeout": {
                "type": "number",
                "description": f"Seconds: {limits.COMMAND_SECONDS} unless given, "
                f"{limits.LONGEST_COMMAND_SECONDS} at most.",
            }
        },
    ),
)

# The command comes by standard input, which has no length limit.
_BASH = ("bash", "-c", 'exec 2>&1; eval "$(</dev/stdin)" </dev/null')


class _Arguments(BaseModel):
    command: str
    timeout: float | None = Field(default=None, gt=0)


def shell(sandbox: Sandbox, seconds_left: Callable[[], float]) -> Tool[_Arguments]:
    def run(arguments: _Arguments) -> ToolResult:
        wanted = arguments.timeout or limits.COMMAND_SECONDS
        timeout = min(wanted, limits.LONGEST_COMMAND_SECONDS, max(1, seconds_left()))
        with renders.slot_for(arguments.command):
            done = sandbox.run(_BASH, stdin=arguments.command.encode(), timeout=timeout)
        output = (done.stdout + done.stderr).decode(errors="replace").replace("\0", "\\0")
        separator = "\n" if output and not output.endswith("\n") else ""
        return ToolResult(text=f"{output}{separator}[{_ending(done)}]", is_error=done.status != 0)

    return Tool(SHELL, _Arguments, run)


def _ending(done: Completed) -> str:
    if done.status is None:
        return f"stopped: the command went over the limit of {done.exceeded}"
    over = f"; the command went over the limit of {done.exceeded}" if done.exceeded else ""
    return f"exit status {done.status}{over}"
