"""All that a check's verdict may depend on, apart from the submission."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from pytest_mka.common.folders import authors_files, digests, file_digest
from pytest_mka.common.text import digest
from pytest_mka.sandbox.toolbox import DOCUMENTS
from pytest_mka.store import keys
from pytest_mka.tasks.layout import STORE_MARKER
from pytest_mka.tasks.task import Task


def check_sources_digest(task: Task) -> str | None:
    """Checks are free, so this errs on the side of running them again."""
    if not any(criterion.check for criterion in task.criteria):
        return None
    ignored = {task.file, task.input_folder, *(criterion.file for criterion in task.criteria)}
    beside = [
        path
        for path in task.file.parent.iterdir()
        if path not in ignored
        and not path.name.startswith((".", "~", "__pycache__"))
        and not any((path / marker).exists() for marker in (STORE_MARKER, "pyvenv.cfg"))
    ]
    imported: set[Path] = set()
    for path in beside:
        if path.suffix == ".py":
            _imported_by(path, imported)
    return keys.check_sources_key(
        {path.name: file_digest(path) for path in beside if path.is_file()},
        {path.name: digests(authors_files(path)) for path in beside if path.is_dir()},
        sorted(map(file_digest, imported)),
    )


@cache
def readers_version() -> str:
    """A check that ran with other file readers runs again."""
    files = [*DOCUMENTS.rglob("*.py"), Path(__file__).with_name("submission.py")]
    return digest(sorted(map(file_digest, files)))


def _imported_by(path: Path, seen: set[Path]) -> set[Path]:
    """The user's own modules that this file imports, directly or not."""
    for name in _top_level_imports(path) - sys.stdlib_module_names - {"pytest_mka"}:
        spec = PathFinder.find_spec(name) or getattr(sys.modules.get(name), "__spec__", None)
        places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
        for place in (Path(place) for place in places if place and "-packages" not in place):
            for file in set(place.rglob("*.py") if place.is_dir() else [place]) - seen:
                seen.add(file)
                _imported_by(file, seen)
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
