"""Where judges look at a submission."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pytest_mka.common.errors import writing
from pytest_mka.common.folders import remove_folder
from pytest_mka.sandbox.base import Sandbox, SandboxFolders, SandboxKind
from pytest_mka.sandbox.scratch import scratch_folder
from pytest_mka.store.attempt import Attempt


@contextmanager
def judges_sandbox(kind: SandboxKind, attempt: Attempt) -> Iterator[Sandbox]:
    """It has the submission and the answer, and never the inputs. Nothing is mounted from the
    store, since a sandbox can read the host's paths of its mounts, and those name the model."""
    with writing(Path(tempfile.gettempdir())):
        scratch = scratch_folder(kind.name)
    folder = Path(scratch.name)
    answer = {"answer.txt": attempt.folder.path / "answer.md"}
    room = SandboxFolders(
        folder / "room",
        read_only={"submission": attempt.files, "answer": answer},
        cache=folder / "conversions",
        offers_mka=True,
        may_stay_unused=True,
    )
    try:
        _copy_conversions(attempt.folder.conversions, room.conversions)
        with kind.open(room) as sandbox:
            yield sandbox
    finally:
        _copy_conversions(room.conversions, attempt.folder.conversions)
        remove_folder(folder)
        scratch.cleanup()


def _copy_conversions(source: Path, target: Path) -> None:
    """Each file's arrive together or not at all. They only save time, so a failure is no error."""
    for made in source.glob("*/"):
        with suppress(OSError):
            files = [e for e in os.scandir(made) if e.is_file(follow_symlinks=False)]
            kept = target / made.name
            if made.is_symlink() or all((kept / file.name).exists() for file in files):
                continue
            remove_folder(arriving := target / f"{made.name}.part")
            arriving.mkdir(parents=True)
            for file in files:
                shutil.copyfile(file, arriving / file.name)
            remove_folder(kept)
            arriving.rename(kept)
