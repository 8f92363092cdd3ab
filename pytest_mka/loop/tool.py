"""A tool that a model can call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from pytest_mka.loop.arguments import validated
from pytest_mka.models.messages import ToolResult, ToolSchema
from pytest_mka.sandbox.base import BadPath
from pytest_mka.store.files import explain

_Arguments = TypeVar("_Arguments", bound=BaseModel)


@dataclass(frozen=True)
class Tool(Generic[_Arguments]):
    """Schemas are written out, not derived from `arguments`: they are part of what decides reuse,
    so a new pydantic must not change them, and some servers know only plain JSON Schema."""

    schema: ToolSchema
    arguments: type[_Arguments]
    run: Callable[[_Arguments], ToolResult]

    def call(self, arguments: dict[str, Any]) -> ToolResult:
        try:
            valid = validated(self.arguments, arguments)
        except ValidationError as error:
            return mistake(f"Wrong arguments for {self.schema.name}: {explain(error)}")
        try:
            return self.run(valid)
        except BadPath as error:
            return mistake(str(error))


def mistake(text: str) -> ToolResult:
    return ToolResult(text=text, is_error=True)


def object_schema(required: dict[str, Any], optional: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": required | optional, "required": list(required)}
