"""Prompts are template files beside the code that uses them."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2


@cache
def source(template: Path) -> str:
    return template.read_text(encoding="utf-8")


def render(template: Path, **values: Any) -> str:
    return _compiled(source(template)).render(**values)


@cache
def _compiled(text: str) -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(text)
