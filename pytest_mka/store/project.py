"""Read the project's pytest configuration, without starting pytest."""

import configparser
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pytest_mka.common.errors import FileError
from pytest_mka.common.text import one_line

_ALWAYS_COUNT = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_NEED_A_SECTION = ("pyproject.toml", "tox.ini", "setup.cfg")


class Project(NamedTuple):
    folder: Path
    file: Path | None
    settings: Mapping[str, Any]


def find_project(start: Path) -> Project:
    """By the configuration file that pytest would choose for tests in this folder."""
    folders = (start, *start.parents)
    for path in (folder / file for folder in folders for file in _ALWAYS_COUNT + _NEED_A_SECTION):
        section = _section(path) if path.is_file() else None
        if section is not None:
            return Project(path.parent, path, section)
    bare = (folder for folder in folders if (folder / "pyproject.toml").is_file())
    return Project(next(bare, Path.cwd()), None, {})


def project_setting(name: str) -> tuple[Path, str | None]:
    """The folder of the project that we are in, and the value that it gives."""
    folder, _, settings = find_project(Path.cwd())
    return folder, str(settings[name]).strip() if name in settings else None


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
