"""Read a setting from the project's pytest configuration, without starting pytest."""

import configparser
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_mka.common.errors import FileError
from pytest_mka.common.text import one_line

_ALWAYS_COUNT = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_NEED_A_SECTION = ("pyproject.toml", "tox.ini", "setup.cfg")


def project_setting(start: Path, name: str) -> tuple[Path, str | None]:
    """The folder of the configuration file that pytest would choose, and the value in it."""
    folders = (start, *start.parents)
    for path in (folder / file for folder in folders for file in _ALWAYS_COUNT + _NEED_A_SECTION):
        section = _section(path) if path.is_file() else None
        if section is not None:
            return path.parent, str(section[name]).strip() if name in section else None
    return next((f for f in folders if (f / "pyproject.toml").is_file()), start), None


def _section(path: Path) -> Mapping[str, Any] | None:
    try:
        content = path.read_text(encoding="utf-8-sig")
        section = _toml(path, content) if path.suffix == ".toml" else _ini(path, content)
    except (OSError, ValueError, configparser.Error) as error:
        problem = f"it cannot be read ({one_line(str(error), 200)}). Fix it, or pass --store."
        raise FileError(path, problem) from None
    return {} if section is None and path.name in _ALWAYS_COUNT else section


def _toml(path: Path, content: str) -> Mapping[str, Any] | None:
    tables = tomllib.loads(content)
    table = (tables.get("tool", {}) if path.name == "pyproject.toml" else tables).get("pytest")
    return table.get("ini_options", table) if isinstance(table, dict) else None


def _ini(path: Path, content: str) -> Mapping[str, Any] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(content)
    name = "tool:pytest" if path.suffix == ".cfg" else "pytest"
    return parser[name] if parser.has_section(name) else None
