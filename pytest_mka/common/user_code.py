"""Find and fingerprint the user's own code."""

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from pytest_mka.common.text import digest


def file_of(code: object) -> Path | None:
    """Where a function or a class is defined."""
    with suppress(TypeError, OSError):
        if (inspect.isroutine(code) or inspect.isclass(code)) and (
            name := inspect.getsourcefile(inspect.unwrap(code))
        ):
            return Path(name) if Path(name).is_file() else None
    return None


def source_of(function: object) -> str:
    with suppress(TypeError, OSError):
        return inspect.getsource(function)  # type: ignore[arg-type]
    return ""


def code_digest(files: Iterable[Path], *sources: str) -> str:
    """With the modules that the files import. Blank lines and comments make no difference."""
    seen = set(files)
    for file in [file for file in seen if _is_in_package(file)]:
        # Its package's other modules may be imported by relative names.
        seen.update(file.parent.rglob("*.py"))
    for file in list(seen):
        imported_by(file, seen)
    texts = [*(file.read_bytes() for file in seen), *(source.encode() for source in sources)]
    return digest(sorted(digest(_significant(text)) for text in texts))


def _is_in_package(file: Path) -> bool:
    return file.name != "conftest.py" and file.with_name("__init__.py").exists()


def _significant(source: bytes) -> list[str]:
    lines = source.decode(errors="replace").splitlines()
    return [line.rstrip() for line in lines if line.strip() and not line.lstrip().startswith("#")]


def imported_by(path: Path, seen: set[Path]) -> set[Path]:
    """The user's own modules that this file imports, directly or not."""
    for name in _top_level_imports(path) - sys.stdlib_module_names - {"pytest_mka"}:
        spec = PathFinder.find_spec(name) or getattr(sys.modules.get(name), "__spec__", None)
        places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
        for place in (Path(place) for place in places if place and "-packages" not in place):
            for file in set(place.rglob("*.py") if place.is_dir() else [place]) - seen:
                seen.add(file)
                imported_by(file, seen)
    return seen


def _top_level_imports(path: Path) -> set[str]:
    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module

    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return set()
    return {name.partition(".")[0] for node in ast.walk(tree) for name in names(node)}
