"""`grade` and `agrade`: one submission, from Python."""

import asyncio
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from pytest_mka.agents.folder import OneSubmission, Submissions
from pytest_mka.common import limits, text
from pytest_mka.common.cancellation import Cancellation
from pytest_mka.common.errors import FileError, MkaError, OptionError, TaskError
from pytest_mka.evaluation.api.driver import Say, drive, to_log
from pytest_mka.evaluation.api.hooks import hook_relay
from pytest_mka.evaluation.engine import Evaluation
from pytest_mka.evaluation.options.keywords import from_keywords, naming_options, path_argument
from pytest_mka.evaluation.options.table import FOR_GRADING, OPTIONS
from pytest_mka.evaluation.overruled import borrow_overrulings
from pytest_mka.evaluation.readiness.preflight import check_sandbox_once, refuse
from pytest_mka.evaluation.run import Run
from pytest_mka.evaluation.suite import AttemptRequest
from pytest_mka.records.results import Results, Verdict
from pytest_mka.records.spend import Record
from pytest_mka.sandbox.scratch import scratch_folder
from pytest_mka.store.in_use import using
from pytest_mka.store.run import stored_attempts
from pytest_mka.store.verdicts import VerdictFile
from pytest_mka.tasks.finder import find_task_files
from pytest_mka.tasks.heading import read_heading
from pytest_mka.tasks.layout import task_file_in
from pytest_mka.tasks.task import Task

_Path = str | os.PathLike[str]
_KEYWORDS = (*(OPTIONS[name].keyword for name in FOR_GRADING), "models")
_IN_INI = [name for name in _KEYWORDS if name not in ("store", "run", "regrade")]


class Graded(Record):
    wsr: float | None
    """A fraction. None if any criterion could not be judged."""
    verdicts: tuple[Verdict, ...]
    error: str | None
    """Why `wsr` is None."""


def grade(
    task: _Path,
    files: _Path | None = None,
    answer: str | None = None,
    *,
    hooks: object = None,
    **options: object,
) -> Graded:
    """Judge the files in a folder, and a final answer, by a task's rubric.

    Without an `answer`, it is the folder's answer.md. The options are the grader's, as keywords.
    Nothing is kept unless `store` is given. Any number of threads and processes may call this.

    Raises `TaskError`, `OptionError` or `SetupError` before anything is paid for. After a later
    fault, such as an outage, `wsr` is None and `error` says why.
    """
    with naming_options("", "_"):
        return grade_aloud(task, files, answer, hooks, options, to_log)


async def agrade(
    task: _Path,
    files: _Path | None = None,
    answer: str | None = None,
    *,
    hooks: object = None,
    **options: object,
) -> Graded:
    """`grade`, for asyncio. Once it is cancelled, it sends no further request."""
    cancellation = Cancellation()

    def work() -> Graded:
        with cancellation.watching():
            return grade(task, files, answer, hooks=hooks, **options)

    try:
        return await asyncio.wrap_future(_threads(os.getpid()).submit(work))
    finally:
        cancellation.request(force=True)


def grade_aloud(
    task: _Path,
    files: _Path | None,
    answer: str | None,
    hooks: object,
    options: Mapping[str, object],
    say: Say,
) -> Graded:
    if not isinstance(answer, str | None):
        raise OptionError(f"answer: it cannot be a {type(answer).__name__}. Give text.", "answer")
    file = _task_file(path_argument("task", task))
    folder = None if files is None else path_argument("files", files)
    agent = OneSubmission(folder, answer and answer.encode(errors="replace").decode())
    given = from_keywords(options, _KEYWORDS, file.parent, _IN_INI)
    is_kept = "store" in given.typed
    with ExitStack() as stack:
        if is_kept:
            implied = {"run": _run_name(file, folder)}
        else:
            kind = str({**given.ini, **given.typed}.get("sandbox", "auto"))
            implied = {"store": stack.enter_context(scratch_folder(kind))}
        with given.locating_errors():
            config = replace(given, typed=implied | dict(given.typed)).config()
            if folder:
                config.run.require_store_outside(folder)
            evaluation = Evaluation(config, hook_relay(hooks), agent=agent)
        stack.enter_context(closing(evaluation))
        checks = evaluation.suite.load(file)
        try:
            agent.work(checks.task, 1)
        except FileError as error:
            raise OptionError(str(error), "files") from None
        evaluation.select([AttemptRequest(checks, 1, checks.task.criteria)])
        if is_kept:
            try:
                stack.enter_context(using(evaluation.run.folder.path))
                _borrow_verdicts(evaluation.run, checks.task)
            except MkaError as error:
                refuse([error])
        return _graded(drive(evaluation, say, check_sandbox_once).results)


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """For each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(limits.GRADES_AT_ONCE, "mka-grade")


def _task_file(path: Path) -> Path:
    first, *others = [file] if (file := task_file_in(path)) else find_task_files(path)
    if others:
        raise TaskError(
            path, f"it holds {len(others) + 1:,} tasks. Name one, such as {first.parent}."
        )
    return first


def _run_name(file: Path, folder: Path | None) -> str:
    """Work in DIR/<task id> belongs to the run that --mka-submissions=DIR makes."""
    parts = tuple(read_heading(file).id.split("/"))
    if folder and folder.parts[-len(parts) :] == parts:
        return Submissions(folder.parents[len(parts) - 1]).run_name
    return Submissions.name


def _borrow_verdicts(run: Run, task: Task) -> None:
    """Another run may have had the very same work judged. Keys say whether its verdicts apply."""
    run.folder.create()
    ours = run.attempt(task, 1)
    for folder in stored_attempts(run.folder.store, task.id, apart_from=run.folder.name):
        with suppress(FileError):
            if (theirs := folder.load()) and theirs.digest == ours.digest:
                with ours.folder.lock():
                    lender, file = VerdictFile(folder), VerdictFile(ours.folder)
                    file.add({**lender.votes, **file.votes}, lender.flags, lender.gradings)
    borrow_overrulings(run.folder, task.id, ours.digest)


def _graded(results: Results) -> Graded:
    rows = results.verdicts
    if unjudged := [row for row in rows if row.met is None]:
        first = min(unjudged, key=lambda row: row.status == "skipped")
        error = f"{len(unjudged):,} of {text.criteria(len(rows))} had no verdict: {first.reason}"
        return Graded(wsr=None, verdicts=rows, error=error)
    wsr = results.wsr.overall if results.wsr else None
    error = "all of the criteria are penalties, so there is nothing to earn"
    return Graded(wsr=wsr, verdicts=rows, error=error if wsr is None else None)
