"""Validate a call's arguments. Many models write an array or an object as a string of JSON."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pytest_mka.models.messages import parse_arguments

_Arguments = TypeVar("_Arguments", bound=BaseModel)


def validated(kind: type[_Arguments], arguments: dict[str, Any]) -> _Arguments:
    """Only a string that the tool refuses is parsed, so one that it wants stays as it is."""
    try:
        return kind.model_validate(arguments)
    except ValidationError as error:
        parsed = arguments
        for problem in error.errors():
            if problem["type"].endswith("_type"):
                parsed = _parsed_at(parsed, problem["loc"])
        if json.dumps(parsed) == json.dumps(arguments):
            raise
    return validated(kind, parsed)


def _parsed_at(value: Any, place: tuple[int | str, ...]) -> Any:
    if isinstance(value, str):
        inner = (parse_arguments(f'{{"value": {value}}}') or {}).get("value")
        return inner if isinstance(inner, list | dict) else value
    if place and isinstance(value, dict) and place[0] in value:
        return value | {place[0]: _parsed_at(value[place[0]], place[1:])}
    if place and isinstance(value, list):
        return [_parsed_at(v, place[1:]) if at == place[0] else v for at, v in enumerate(value)]
    return value
