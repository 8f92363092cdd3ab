"""Any program as the agent. It runs as the user, with the user's network, keys and files."""

import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pytest_mka.agents.last_output import last_output
from pytest_mka.agents.own import Answer, Assignment
from pytest_mka.common import clock, limits
from pytest_mka.common.cancellation import end_if_cancelled
from pytest_mka.common.errors import MkaError
from pytest_mka.common.redaction import redact

# The pipe closes when pytest dies, even by SIGKILL, and the program then goes with it.
_WATCHED = '(read -r -u "$1"; kill -KILL 0) & exec bash -c "$2"'


@dataclass(frozen=True)
class Command:
    line: str
    project: Path

    def __call__(self, assignment: Assignment) -> Answer:
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            status = self._run(assignment, stdout, stderr)
            answer, complaint = _read(stdout), _read(stderr)
        if status:
            # A program that fails has most often lost its provider, which is no verdict on it.
            raise MkaError(
                f"the command ended with status {status}. {last_output(complaint or answer)}\n"
                "It runs in a folder of its own: reach your files through $MKA_PROJECT."
            )
        return Answer(answer, timed_out=status is None)

    def _run(self, assignment: Assignment, stdout: IO[bytes], stderr: IO[bytes]) -> int | None:
        ours = {"MKA_TASK": assignment.task, "MKA_PROJECT": str(self.project)}
        ours |= {"MKA_MODEL": assignment.model} if assignment.model else {}
        watched, held = os.pipe()
        try:
            with (assignment.folder / "brief.md").open("rb") as brief:
                process = subprocess.Popen(
                    ["bash", "-c", _WATCHED, "bash", str(watched), self.line],
                    cwd=assignment.folder,
                    env=os.environ | ours,
                    stdin=brief,
                    stdout=stdout,
                    stderr=stderr,
                    pass_fds=[watched],
                    start_new_session=True,
                )
            return _wait(process, assignment.timeout)
        finally:
            os.close(watched)
            os.close(held)


def _wait(process: "subprocess.Popen[bytes]", timeout: float) -> int | None:
    deadline = clock.now() + timeout
    try:
        while (left := deadline - clock.now()) > 0:
            end_if_cancelled(can_resume=False)
            with suppress(subprocess.TimeoutExpired):
                return process.wait(min(left, 0.2))
        return None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _read(file: IO[bytes]) -> str:
    """Of too much output, the end: that is where a program gives its answer."""
    file.seek(max(0, os.fstat(file.fileno()).st_size - limits.COMMAND_OUTPUT_BYTES))
    return redact(file.read().decode(errors="replace"))
