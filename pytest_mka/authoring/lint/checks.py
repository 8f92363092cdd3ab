"""Whether checks.py has what the rubric names. It is parsed, and never run."""

import ast
from collections.abc import Iterator

from pytest_mka.authoring.finding import Finding
from pytest_mka.common.errors import suggest
from pytest_mka.tasks.task import Task

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_UNKNOWABLE = {"*", "globals", "vars", "locals", "setattr", "exec"}


def missing_checks(task: Task) -> Iterator[Finding]:
    wanted = [(criterion, criterion.check) for criterion in task.criteria if criterion.check]
    file = task.checks_file
    try:
        tree = ast.parse(file.read_bytes() if wanted and file.exists() else b"")
    except (SyntaxError, ValueError, OSError) as error:
        line = getattr(error, "lineno", None)
        cause = f"it cannot be read as Python: {getattr(error, 'msg', error)}."
        yield Finding("invalid", file, f"line {line}" if line else None, None, cause, "Fix it.")
        return
    if any(_name(node) in _UNKNOWABLE for node in ast.walk(tree)):
        return
    defined = sorted(set(_bound_names(tree)))
    for criterion, name in wanted:
        if not file.exists():
            cause, hint = f"there is no checks.py for {name!r}.", "Write it, beside task.yaml."
        elif name not in defined:
            cause = f"checks.py has no function {name!r}."
            hint = suggest(name, defined) if defined else "Write it there."
        else:
            continue
        yield Finding.on(task, criterion, "missing-check", cause, hint)


def _name(node: ast.AST) -> str | None:
    if isinstance(node, ast.alias):
        return node.asname or node.name
    return node.id if isinstance(node, ast.Name) else None


def _bound_names(parent: ast.AST) -> Iterator[str]:
    """A check may be defined, assigned, or imported from a sibling."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.ImportFrom):
            yield from (alias.asname or alias.name for alias in node.names)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, _SCOPES):
            yield from _bound_names(node)
