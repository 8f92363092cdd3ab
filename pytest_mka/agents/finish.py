"""The `finish` tool, and which files it hands in."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from pytest_mka.common import limits, text
from pytest_mka.common.folders import Files
from pytest_mka.loop.tool import Tool, object_schema
from pytest_mka.models.messages import ToolResult, ToolSchema
from pytest_mka.sandbox.base import BadPath, Sandbox, locate, require_plain

FINISH = ToolSchema(
    "finish",
    "Hand in your work and end the task.",
    object_schema(
        {
            "answer": {
                "type": "string",
                "description": "Your final message, exactly as it is to be read.",
            },
            "files": {
                "type": "array",
                "items": {"type": "string"},
                "description": "The files or folders to hand in, such as output/memo.docx. "
                "An empty list hands in all of output/.",
            },
        },
        {},
    ),
)


class _Arguments(BaseModel):
    answer: str
    files: list[str] | None = None


def finish(sandbox: Sandbox) -> Tool[_Arguments]:
    def run(arguments: _Arguments) -> ToolResult:
        try:
            files = deliverables(sandbox, arguments.files or ())
        except BadPath as problem:
            there = ", ".join(map(repr, list(deliverables(sandbox, (), salvage=True))[:50]))
            raise BadPath(
                f"Nothing was handed in: {problem} output/ holds: {there or 'no files'}. "
                "Fix this, and call finish again."
            ) from None
        note = {"answer": arguments.answer, "files": arguments.files or []}
        return ToolResult(
            text=f"Handed in {text.count(len(files), 'file')}.", data={"finish": note}
        )

    return Tool(FINISH, _Arguments, run)


def deliverables(sandbox: Sandbox, names: Sequence[str], *, salvage: bool = False) -> Files:
    """The named files, or all of output/."""
    output = sandbox.room.workspace / "output"
    return plain_files(output, [_find(sandbox, name, output) for name in names], salvage=salvage)


def plain_files(output: Path, only: Sequence[Path] = (), *, salvage: bool = False) -> Files:
    """To `salvage` is to take what the limits admit, rather than refuse."""
    files: dict[str, Path] = {}
    size = 0
    for path in dict.fromkeys(path for root in only or [output] for path in _below(root)):
        length = path.lstat().st_size
        if len(files) < limits.SUBMISSION_FILES and size + length <= limits.SUBMISSION_BYTES:
            size += length
            name = path.relative_to(output).as_posix().encode(errors="backslashreplace").decode()
            files[name] = path
        elif not salvage:
            most = text.count(limits.SUBMISSION_FILES, "file")
            raise BadPath(f"the limit is {most} and {text.size(limits.SUBMISSION_BYTES)} in all.")
    return files


def _find(sandbox: Sandbox, name: str, output: Path) -> Path:
    """Models name files in full, from the workspace, or from output/."""
    is_from_output = not name.startswith("/") and PurePosixPath(name).parts[:1] != ("output",)
    found = locate(sandbox, f"output/{name}" if is_from_output else name)
    if not found.is_relative_to(output):
        raise BadPath(f"{name!r} is not in output/. Copy it there.")
    return found


def _below(path: Path, depth: int = 0) -> Iterator[Path]:
    """Links, pipes and devices are passed over."""
    try:
        require_plain(path, path.name)
    except BadPath:
        return
    if path.is_file():
        yield path
    elif depth < limits.FOLDER_DEPTH:
        for child in sorted(path.iterdir()):
            yield from _below(child, depth + 1)
