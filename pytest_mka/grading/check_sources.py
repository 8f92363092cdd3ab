"""All that a check's verdict may depend on, apart from the submission."""

from functools import cache
from pathlib import Path

from pytest_mka.common.folders import authors_files, digests, file_digest
from pytest_mka.common.text import digest
from pytest_mka.common.user_code import imported_by
from pytest_mka.sandbox.toolbox import DOCUMENTS
from pytest_mka.store import keys
from pytest_mka.tasks.layout import STORE_MARKER
from pytest_mka.tasks.task import Task


def check_sources_digest(task: Task, *, with_imports: bool) -> str | None:
    """When this changes, a check's stored verdict is no longer shown, until it has run again."""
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
        if with_imports and path.suffix == ".py":
            imported_by(path, imported)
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
