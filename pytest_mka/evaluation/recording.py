"""Bring a run's record up to date with one invocation, and with the suite as it now is."""

import os
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pytest_mka.common.errors import FileError
from pytest_mka.common.version import version
from pytest_mka.evaluation.migration import record_from_results
from pytest_mka.evaluation.results import Selection
from pytest_mka.evaluation.run import Run
from pytest_mka.evaluation.suite import Suite
from pytest_mka.grading.checks import Checks
from pytest_mka.records.results import Shard, TaskSummary
from pytest_mka.store.run_record import Asked, GraderRecord, RunRecord, TaskRecord


class Recorder:
    """With `has_whole_suite` off, the agent knows only the loaded tasks, and others stay as is."""

    def __init__(self, run: Run, suite: Suite, *, has_whole_suite: bool) -> None:
        self._run = run
        self._suite = suite
        self._has_whole_suite = has_whole_suite
        self._project = run.config.run.project
        self._others: dict[Path, Checks | FileError] = {}

    def stored(self) -> RunRecord | None:
        return self._run.folder.record() or record_from_results(self._run.folder)

    def updated(
        self,
        before: RunRecord | None,
        selection: Selection,
        shard: Shard | None,
        *,
        is_worked_on: bool,
        regrade: str | None,
    ) -> RunRecord:
        run, grader = self._run, self._run.judges.grader
        graders = dict(before.graders) if before else {}
        earlier = graders.get(run.grader_name) or GraderRecord(identity=None, votes=1)
        options = (*run.config.options, *self._option_to_return())
        graders[run.grader_name] = GraderRecord(
            identity=dict(grader.identity) if grader else None,
            votes=run.judges.votes,
            options=options,
            regrade=regrade if run.judges.regrade else earlier.regrade,
            tasks=self._asked(earlier.tasks, selection),
        )
        tasks = {task.id: task for task in self._tasks(before, graders.values())}
        record = RunRecord(
            name=run.folder.name,
            version=version(),
            date=before.date if before else None,
            commit=self._commit,
            project=os.path.relpath(self._project, run.folder.store),
            agent=dict(run.agent.identity) if run.agent else None,
            grader=run.grader_name,
            options=options,
            shard=shard,
            graders={name: _within(each, tasks) for name, each in graders.items()},
            tasks=tasks,
        )
        if record == before and not is_worked_on:
            return record
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        return record.model_copy(update={"date": now})

    def _option_to_return(self) -> list[str]:
        run = self._run
        return [] if run.traits.reusable or run.config.run.run else [f"--mka-run={run.folder.name}"]

    def _asked(self, before: Mapping[str, Asked], selection: Selection) -> dict[str, Asked]:
        found = dict(before)
        for (task, repeat), ids in selection.criteria.items():
            asked = found.get(task, Asked())
            noted = {k: v for k, v in asked.unjudged.get(repeat, {}).items() if k not in ids}
            noted |= selection.unjudged.get((task, repeat), {})
            found[task] = Asked(
                repeats=self._run.repeats(self._suite.tasks[task].task),
                criteria=asked.criteria
                | {repeat: tuple(sorted({*asked.criteria.get(repeat, ()), *ids}))},
                unjudged={
                    at: each for at, each in (asked.unjudged | {repeat: noted}).items() if each
                },
            )
        return found

    def _tasks(
        self, before: RunRecord | None, graders: Iterable[GraderRecord]
    ) -> Iterator[TaskRecord]:
        repeats: dict[str, set[int]] = {}
        for grader in graders:
            for name, asked in grader.tasks.items():
                repeats.setdefault(name, set()).update(asked.criteria)
        loaded = self._suite.tasks
        for name, checks in loaded.items():
            yield self._task(checks, repeats.get(name, ()))
        for name, task in before.tasks.items() if before else ():
            if name not in loaded and (kept := self._other(task, before, repeats.get(name, ()))):
                yield kept

    def _other(
        self, recorded: TaskRecord, before: RunRecord | None, repeats: Collection[int]
    ) -> TaskRecord | None:
        """A task that this invocation has not loaded. None if the suite no longer has it."""
        if not self._has_whole_suite and recorded.brief:
            return recorded
        projects = (self._project, self._run.folder.store / (before.project if before else ""))
        files = (Path(os.path.normpath(each / (recorded.file or ""))) for each in projects)
        if (file := next(filter(Path.is_file, files), None)) is None:
            return None
        if isinstance(checks := self._read(file), FileError):
            return recorded.model_copy(update={"problem": str(checks)})
        if checks.task.id != recorded.id:
            return None
        task = self._task(checks, repeats)
        return (
            task
            if self._has_whole_suite
            else task.model_copy(update={"attempts": recorded.attempts})
        )

    def _read(self, file: Path) -> Checks | FileError:
        if file not in self._others:
            try:
                self._others[file] = Checks(self._suite.read(file)[0], {})
            except FileError as error:
                self._others[file] = error
        return self._others[file]

    def _task(self, checks: Checks, repeats: Collection[int]) -> TaskRecord:
        task, run = checks.task, self._run
        attempts: dict[int, str | None] = dict.fromkeys(sorted(repeats))
        sources = None
        # What cannot be read is reported on the task's own criteria, when they are run.
        with suppress(FileError):
            attempts = {at: None for at in attempts if at <= run.repeats(task, at)}
            for repeat in attempts if run.agent else ():
                attempts[repeat] = run.attempt_folder(task, repeat).path.name
            sources = checks.sources if attempts and run.agent else None
        return TaskRecord(
            **dict(TaskSummary.of(task, self._project)),
            brief=task.prompt,
            rubric=task.criteria,
            check_sources=sources,
            attempts=attempts,
        )

    @cached_property
    def _commit(self) -> str | None:
        try:
            done = subprocess.run(
                ["git", "rev-parse", "--verify", "--quiet", "HEAD"],
                cwd=self._project,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=10,
            )
        except (OSError, subprocess.SubprocessError):
            return None
        return done.stdout.strip() or None


def _within(grader: GraderRecord, tasks: Mapping[str, TaskRecord]) -> GraderRecord:
    """Without the tasks and the repeats that are gone."""
    kept = {}
    for name, asked in grader.tasks.items():
        if task := tasks.get(name):
            repeats = task.attempts if not task.problem else asked.criteria
            criteria = {at: ids for at, ids in asked.criteria.items() if at in repeats}
            kept[name] = asked.model_copy(update={"criteria": criteria})
    return grader.model_copy(update={"tasks": kept})
