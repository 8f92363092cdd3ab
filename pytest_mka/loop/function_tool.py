"""A user's function as a tool."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import BaseModel, create_model

from pytest_mka.common.awaiting import awaited
from pytest_mka.common.cancellation import end_if_interrupted
from pytest_mka.common.errors import MkaError, OptionError
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import digest
from pytest_mka.loop.tool import Tool, mistake
from pytest_mka.models.messages import ToolResult, ToolSchema

_WORKSPACE = "workspace"


@dataclass(frozen=True)
class FunctionTool:
    function: Callable[..., object]

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or not inspect.getdoc(self.function):
            raise OptionError(f"the tool {self.name} needs a name, and a docstring for the model.")

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", repr(self.function))

    @property
    def digest(self) -> str:
        """Of its own source."""
        with suppress(OSError, TypeError):
            return digest(inspect.getsource(self.function))
        return digest(self.function.__doc__)

    def bind(self, workspace: Path) -> Tool[BaseModel]:
        parameters = inspect.signature(self.function).parameters
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints.get(name, str), ... if given.default is given.empty else given.default)
            for name, given in parameters.items()
            if name != _WORKSPACE
        }
        arguments: type[BaseModel] = create_model(self.name, **fields)
        ours = {_WORKSPACE: workspace} if _WORKSPACE in parameters else {}

        def run(given: BaseModel) -> ToolResult:
            try:
                returned = awaited(self.function(**dict(given), **ours))
            except MkaError:
                raise
            except (Exception, SystemExit) as error:
                # An error would come again at this turn on every rerun.
                return mistake(redact(f"{self.name} failed: {type(error).__name__}: {error}"))
            finally:
                end_if_interrupted()
            return ToolResult(text=str(returned) or "[no output]")

        about = inspect.getdoc(self.function) or ""
        return Tool(ToolSchema(self.name, about, arguments.model_json_schema()), arguments, run)
