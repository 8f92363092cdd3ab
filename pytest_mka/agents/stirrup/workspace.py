# mypy: disable-error-code="import-not-found", allow-subclassing-any
"""Our sandbox, as a place for Stirrup's tools to work."""

from collections.abc import Callable
from typing import Any, NoReturn

from stirrup.constants import RESOLUTION_1MP
from stirrup.core.models import ImageContentBlock
from stirrup.tools.code_backends import base as stirrup

from pytest_mka.agents.stirrup.submission import workspace_file
from pytest_mka.common.text import one_line
from pytest_mka.documents.errors import RendererError
from pytest_mka.sandbox import document_calls, renders
from pytest_mka.sandbox.base import BadPath, Sandbox, locate

# The command comes by standard input, which has no length limit.
_BASH = ("bash", "-c", 'eval "$(</dev/stdin)" </dev/null')

_NO_PICTURE = 3
# Providers refuse more once a request holds many pictures.
_LONGEST_SIDE = 2000
# What Stirrup does to a picture before it sends it, but done where the file can do no harm.
_AS_SMALL_PNG = f"""
import sys
from PIL import Image
try:
    image = Image.open(sys.argv[1], formats="PNG JPEG WEBP GIF BMP TIFF PSD".split())
    scale = min(1, ({RESOLUTION_1MP} / image.width / image.height) ** 0.5)
    size = [min({_LONGEST_SIDE}, max(1, int(side * scale))) for side in image.size]
    image.thumbnail(size, Image.Resampling.LANCZOS)
    image.convert("RGB").save(sys.stdout.buffer, "PNG")
except Exception as error:
    print(error, file=sys.stderr)
    sys.exit({_NO_PICTURE})
"""


class Workspace(stirrup.CodeExecToolProvider):
    def __init__(self, sandbox: Sandbox, seconds_left: Callable[[], float]) -> None:
        super().__init__()
        self._sandbox = sandbox
        self._seconds_left = seconds_left

    async def __aenter__(self) -> Any:
        return self.get_code_exec_tool()

    async def __aexit__(self, *_: object) -> None:
        """The sandbox is its opener's to close."""

    async def run_command(self, cmd: str, *, timeout: int | None = None) -> stirrup.CommandResult:
        seconds = min(timeout or stirrup.SHELL_TIMEOUT, max(1, self._seconds_left()))
        with renders.slot_for(cmd):
            done = self._sandbox.run(_BASH, stdin=cmd.encode(), timeout=seconds)
        stdout, stderr = (said.decode(errors="replace") for said in (done.stdout, done.stderr))
        if done.exceeded:
            details = f"{stderr}\nThe command went over the limit of {done.exceeded}.".lstrip()
            kind = "timeout" if done.exceeded.endswith("of time") else "execution_error"
            return stirrup.CommandResult(1, stdout, details, error_kind=kind)
        return stirrup.CommandResult(done.status or 0, stdout, stderr)

    async def view_image(self, path: str) -> ImageContentBlock:
        """Stirrup shows a ValueError to the model."""
        try:
            locate(self._sandbox, path)
        except BadPath as problem:
            raise ValueError(str(problem)) from None
        argv = ["python3", "-P", "-s", "-c", _AS_SMALL_PNG, path]
        done = document_calls.run(self._sandbox, argv)
        said = one_line(done.stderr.decode(errors="replace")[-300:])
        if done.status == 0:
            return ImageContentBlock(data=done.stdout)
        if done.exceeded:
            raise ValueError(f"Viewing {path!r} went over the limit of {done.exceeded}.")
        if done.status == _NO_PICTURE:
            raise ValueError(f"{path!r} is not an image that can be viewed: {said}")
        raise RendererError(f"the image viewer failed: {said}")

    async def file_exists(self, path: str) -> bool:
        return workspace_file(self._sandbox, path) is not None

    async def upload_files(self, *_: object, **__: object) -> stirrup.UploadFilesResult:
        """The inputs are there already. Stirrup lists these in its system prompt."""
        inputs = self._sandbox.room.read_only["input"]
        return stirrup.UploadFilesResult(
            [
                stirrup.UploadedFile(source, f"input/{name}", source.stat().st_size)
                for name, source in inputs.items()
            ]
        )

    async def _transfer(self, *_: object, **__: object) -> NoReturn:
        raise NotImplementedError("only Stirrup's sub-agents move files, and there are none")

    read_file_bytes = write_file_bytes = is_directory = list_files = _transfer
