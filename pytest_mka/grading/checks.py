"""Load and run the functions in a task's checks.py."""

import ast
import inspect
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from pytest_mka.common.cancellation import Cancelled
from pytest_mka.common.errors import FileError, MkaError, RunStopped, suggest
from pytest_mka.common.text import digest, one_line
from pytest_mka.documents.errors import BeyondRenderer, RendererError
from pytest_mka.grading.check_sources import check_sources_digest
from pytest_mka.grading.submission import Submission
from pytest_mka.records.results import Outcome, unjudged
from pytest_mka.tasks.task import Task

Rewrite = Callable[[ast.Module, bytes, str], None]
"""Makes `assert` explain itself."""
_IMPORTING = threading.RLock()


@dataclass
class Checks:
    task: Task
    functions: dict[str, Callable[[Submission], object]]

    @cached_property
    def sources(self) -> str | None:
        """The key of the user's files that they may use."""
        return check_sources_digest(self.task, with_imports=True)

    @cached_property
    def own_files(self) -> str | None:
        return check_sources_digest(self.task, with_imports=False)

    def run(self, name: str, submission: Submission) -> Outcome:
        try:
            returned = self.functions[name](submission)
        except AssertionError as failure:
            # After a message, pytest's account of the comparison is only noise.
            message = str(failure).partition("\nassert ")[0]
            reason = one_line(message, 1000) or unexplained(name)
            return Outcome(met=False, reason=reason, judge="check")
        except (KeyboardInterrupt, Cancelled, RunStopped, BeyondRenderer):
            raise
        except (RendererError, MkaError) as fault:
            return unjudged("error", f"the check {name} could not read the work: {fault}")
        except BaseException as bug:
            return unjudged("error", str(_located(self.task.checks_file, bug, "Fix the check.")))
        if returned is not None:
            problem = f"{name} returned {returned!r:.50}. Use `assert`, and return nothing."
            return unjudged("error", f"{self.task.checks_file}: {problem}")
        return Outcome(met=True, reason=f"the check {name} passed", judge="check")


def unexplained(check: str) -> str:
    """All that can be said of a bare `assert` without pytest."""
    return f"an assertion in {check} failed"


def load_checks(task: Task, rewrite: Rewrite | None = None) -> Checks:
    wanted = [criterion for criterion in task.criteria if criterion.check]
    module = _import(task.checks_file, rewrite) if wanted and task.checks_file.is_file() else None
    defined = {
        name: value
        for name, value in (vars(module) if module else {}).items()
        if callable(value) and not name.startswith("__") and not inspect.isclass(value)
    }
    for criterion in wanted:
        name = criterion.check or ""
        if name not in defined:
            hint = suggest(name, defined) if defined else "Write it there, beside task.yaml."
            problem = f"checks.py has no function {name!r}. {hint}"
            raise FileError(criterion.file or task.file, problem, criterion.place)
        _require_plain_function(task.checks_file, name, defined[name])
    return Checks(task, defined)


def _import(path: Path, rewrite: Rewrite | None) -> ModuleType:
    """As a package of its own, so that two tasks' `from .helpers import x` do not meet."""
    module = ModuleType(f"mka_checks_{digest(str(path))}")
    vars(module).update(__file__=str(path), __path__=[str(path.parent)])
    module.__package__ = module.__name__
    try:
        source = path.read_bytes()
        tree = ast.parse(source, str(path))
        if rewrite:
            rewrite(tree, source, str(path))
        # Under `python -O`, a check without its assertions would pass anything.
        code = compile(tree, path, "exec", dont_inherit=True, optimize=0)
        with _IMPORTING:
            _register(module)
            exec(code, vars(module))
    except Exception as error:
        raise _located(path, error, "Fix it so that it can be imported.") from None
    return module


def _register(package: ModuleType) -> None:
    """A process may load a task many times, and its helpers may have been edited meanwhile."""
    if package.__name__ in sys.modules:
        for name in [name for name in list(sys.modules) if name.startswith(f"{package.__name__}.")]:
            del sys.modules[name]
    sys.modules[package.__name__] = package


def _require_plain_function(path: Path, name: str, function: Callable[..., object]) -> None:
    try:
        inspect.signature(function).bind("submission")
    except (TypeError, ValueError):
        raise FileError(path, f"{name} must take one argument, the submission.") from None
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise FileError(path, f"{name} would never run. Remove its `async` or `yield`.")


def _located(path: Path, error: BaseException, hint: str) -> FileError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    problem = one_line(f"{type(error).__name__}: {error}", 500)
    return FileError(path, f"{problem}. {hint}", f"line {line}" if line else None)
