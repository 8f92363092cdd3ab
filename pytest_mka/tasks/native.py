"""Read our own layout: task.yaml, with the rubric in it or beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from pytest_mka.common.errors import FileError, suggest
from pytest_mka.common.folders import authors_files, refuse_placeholders
from pytest_mka.common.user_files import WORKBOOKS
from pytest_mka.tasks.layout import RUBRIC_FILES, rubric_files_in
from pytest_mka.tasks.rubric import FIELDS, LIST_FIELDS, RubricLine, build_rubric
from pytest_mka.tasks.sheet import read_rubric_sheet
from pytest_mka.tasks.task import Sheet, Task
from pytest_mka.tasks.yaml_tree import Node, read_yaml

_TEXT_KEYS = ("title", "occupation", "domain", "id", "prompt", "weight_scale", "family")
_KEYS = (*_TEXT_KEYS, "rubric", "missing_inputs", "grader_inputs")


def read_native_task(path: Path) -> Task:
    nodes = read_yaml(path).mapping("a task", _KEYS)
    task = _apart_from_rubric(path, nodes)
    lines, sheet = _rubric_lines(path, nodes)
    is_open = "weight_scale" in nodes and bool(nodes["weight_scale"].text("weight_scale").strip())
    criteria = build_rubric(sheet.file if sheet else path, lines, open_scale=is_open)
    return replace(task, criteria=criteria, sheet=sheet)


def read_without_rubric(path: Path) -> Task:
    return _apart_from_rubric(path, read_yaml(path).mapping("a task", _KEYS))


def _apart_from_rubric(path: Path, nodes: Mapping[str, Node]) -> Task:
    typed = {key: node.text(key).strip() for key, node in nodes.items() if key in _TEXT_KEYS}
    if not typed.get("prompt"):
        raise FileError(path, "the task has no `prompt`. Add the brief that the agent gets.")
    if typed.get("weight_scale") not in (None, "", "open"):
        raise nodes["weight_scale"].error("`weight_scale` can only be `open`. Fix or remove it.")
    folder = path.absolute().parent
    missing = nodes["missing_inputs"].texts("missing_inputs") if "missing_inputs" in nodes else ()
    shown = nodes.get("grader_inputs")
    return Task(
        id=typed.get("id") or f"{folder.parent.name}/{folder.name}",
        file=path,
        domain=typed.get("domain") or folder.parent.name,
        title=typed.get("title") or None,
        occupation=typed.get("occupation") or None,
        family=typed.get("family") or None,
        prompt=nodes["prompt"].text("prompt"),
        criteria=(),
        missing_inputs=tuple(missing),
        grader_inputs=_grader_inputs(shown, missing) if shown else (),
    )


def _grader_inputs(node: Node, missing: Sequence[str]) -> tuple[str, ...]:
    """Each entry is a file or a folder in input/, or a pattern of such."""
    inputs, shown = authors_files(node.file.with_name("input")), set()
    for typed in node.texts("grader_inputs"):
        pattern = typed.removeprefix("input/").rstrip("/") or "*"
        found = [name for name in (*inputs, *missing) if _is_named(name, pattern)]
        if not found:
            hint = suggest(pattern, inputs) if inputs else "Restore the folder."
            raise node.error(f"`grader_inputs` names {typed!r}, which is not in input/. {hint}")
        shown.update(found)
    files = {name: path for name, path in inputs.items() if name in shown}
    refuse_placeholders(files)
    return tuple(files)


def _is_named(name: str, pattern: str) -> bool:
    return f"{name}/".startswith(f"{pattern}/") or fnmatchcase(name, pattern)


def _rubric_lines(path: Path, nodes: Mapping[str, Node]) -> tuple[list[RubricLine], Sheet | None]:
    node = nodes.get("rubric", Node(path, 1, ""))
    beside = [file for name in RUBRIC_FILES if (file := path.with_name(name)).exists()]
    if isinstance(node.value, dict):
        raise node.error("`rubric` must be a list. Start each criterion with `- `.")
    if isinstance(node.value, list):
        if beside:
            raise node.error(f"there is a rubric here and in {beside[0].name}. Keep one.")
        return [_line(item) for item in node.value], None
    if node.value:
        beside = [path.parent / node.value]
        if not beside[0].is_file():
            raise node.error(f"there is no file {node.value!r}. Name one, or list the criteria.")
    if not (beside := beside or rubric_files_in(path.parent)):
        raise FileError(path, f"the task has no rubric. {_how_to_add_one(path.parent)}")
    if len(beside) > 1:
        raise FileError(
            path, f"there are two rubric files. Choose with `rubric: {beside[0].name}`."
        )
    return read_rubric_sheet(beside[0])


def _how_to_add_one(folder: Path) -> str:
    sheets = [path.name for path in folder.iterdir() if path.suffix.lower() in (".csv", *WORKBOOKS)]
    # Excel keeps a ~$ file beside a workbook that is open.
    if names := sorted(name for name in sheets if not name.startswith(("~$", "."))):
        return f"If it is in {names[0]!r}, name that file after `rubric:`."
    return "Add `rubric:`, or a rubric.csv or rubric.xlsx beside it, or run `mka draft`."


def _line(item: Node) -> RubricLine:
    nodes = item.mapping("a criterion", FIELDS)
    return RubricLine(
        item.file,
        item.place,
        values={key: node.trimmed(key) for key, node in nodes.items() if key not in LIST_FIELDS},
        lists={key: node.texts(key) for key, node in nodes.items() if key in LIST_FIELDS},
        places={key: node.place for key, node in nodes.items()},
    )
