"""The tasks of one invocation, and what is wanted of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pytest_mka.analysis.split import apply_splits
from pytest_mka.common.errors import FileError, TaskError
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import digest, one_line
from pytest_mka.evaluation.options.config import RunConfig
from pytest_mka.evaluation.sampling import sample_order
from pytest_mka.grading.checks import Checks, Rewrite, load_checks
from pytest_mka.records.results import AttemptId, Sample, Shard, Sharded
from pytest_mka.records.spend import Record
from pytest_mka.tasks.finder import find_task_files
from pytest_mka.tasks.heading import read_heading
from pytest_mka.tasks.layout import PUBLIC_RUBRIC_FILE, PUBLIC_TASK_FILE, TASK_FILES
from pytest_mka.tasks.reader import read_task
from pytest_mka.tasks.task import Criterion, Task


class Share(Record):
    shard: Shard
    whole: Sharded

    @property
    def is_spare(self) -> bool:
        """There are more shards than tasks, and none is left for this one."""
        return bool(self.shard.suite) and not self.shard.tasks


class ItemRef(NamedTuple):
    """One thing that was selected, in values that can be sent between processes."""

    task: str
    repeat: int
    criterion: str | None
    """None for a test of the user's."""
    is_skipped: bool = False

    @property
    def attempt(self) -> AttemptId:
        return self.task, self.repeat


@dataclass(frozen=True)
class AttemptRequest:
    """One attempt at a task, and the criteria selected of it."""

    checks: Checks
    repeat: int
    criteria: Sequence[Criterion]
    skipped: Collection[str] = ()
    """The ids of those that are reported without being judged."""
    has_own_tests: bool = False
    """Whether tests of the user's need the attempt too."""

    @property
    def task(self) -> Task:
        return self.checks.task

    @property
    def id(self) -> AttemptId:
        return self.task.id, self.repeat

    @cached_property
    def wanted(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if criterion.id not in self.skipped]


class Suite:
    def __init__(
        self,
        config: RunConfig,
        private: list[Path],
        rewrite: Rewrite | None,
        *,
        needs_inputs: bool,
    ) -> None:
        """Each task's folder is added to `private`, the folders that sandboxes must not see."""
        self._config = config
        self._private = private
        self._rewrite = rewrite
        self._needs_inputs = needs_inputs
        self._by_file: dict[Path, Checks] = {}
        self.tasks: dict[str, Checks] = {}
        """By their id."""
        self.stale_splits: list[str] = []
        self.roots: set[Path] = set()
        """The folders that were searched for tasks."""
        self.uncollected: dict[Path, str] = {}
        """Files and folders with tasks that could not be loaded, and why."""
        self.unsampled: set[Path] = set()
        """The files of the tasks that were found, and are not in the sample."""

    @property
    def sample(self) -> Sample | None:
        taken = len(self.tasks)
        return Sample(tasks=taken, of=taken + len(self.unsampled)) if self.unsampled else None

    def load(self, file: Path) -> Checks:
        if file not in self._by_file:
            try:
                task, stale = self.read(file)
                self._admit(task)
                self._by_file[file] = self.tasks[task.id] = load_checks(task, self._rewrite)
            except FileError as error:
                raise TaskError(error.file, error.problem, error.place) from None
            self._private.append(file.parent)
            self.stale_splits += [f"{task.id} [{criterion}]" for criterion in stale]
        return self._by_file[file]

    def read(self, file: Path) -> tuple[Task, list[str]]:
        """A task with its splits, and the criteria whose splits are stale. No code is run."""
        task, splits = read_task(file, needs_inputs=self._needs_inputs), self._config.splits
        return apply_splits(task, splits) if splits else (task, [])

    def take_sample(self, files: Iterable[Path], take: Callable[[Path], bool]) -> None:
        """`take` loads a task, and says whether any of it is selected. It is called for no more
        tasks than are needed. If that is all of them, the run is not a sample."""
        order, taken = sample_order({file: read_heading(file) for file in files}), set[Path]()
        for file in order:
            if len(taken) == self._config.sample:
                self.unsampled = set(order) - taken
                break
            if take(file):
                taken.add(file)
        for file in self.unsampled & self._by_file.keys():
            del self.tasks[self._by_file.pop(file).task.id]

    def note_uncollected(self, path: Path, why: str) -> None:
        """Something could not be collected. It matters if it is a task, or holds some."""
        with suppress(TaskError):
            if path.name in (*TASK_FILES, PUBLIC_TASK_FILE, PUBLIC_RUBRIC_FILE) or (
                path.is_dir() and find_task_files(path)
            ):
                self.uncollected[path] = redact(one_line(why))

    def requests(self, refs: Iterable[ItemRef]) -> Iterator[AttemptRequest]:
        """In the order in which the attempts are first named."""
        is_skipped: dict[AttemptId, dict[str | None, bool]] = {}
        for ref in refs:
            of_attempt = is_skipped.setdefault(ref.attempt, {})
            of_attempt[ref.criterion] = ref.is_skipped and of_attempt.get(ref.criterion, True)
        for (task, repeat), found in is_skipped.items():
            checks = self.tasks[task]
            criteria = [criterion for criterion in checks.task.criteria if criterion.id in found]
            skipped = {criterion.id for criterion in criteria if found[criterion.id]}
            yield AttemptRequest(checks, repeat, criteria, skipped, found.get(None) is False)

    def shard(self, refs: Sequence[ItemRef], selected_by: str) -> Share | None:
        """This invocation's share of all that was selected."""
        if self._config.shard is None:
            return None
        number, of = self._config.shard
        requests = sorted(self.requests(refs), key=lambda request: request.id)
        terms = [
            (
                r.id,
                r.task.prompt,
                sorted((c.id, c.digest, c.weight, c.split or "") for c in r.criteria),
            )
            for r in requests
        ]
        whole = Sharded(
            criteria=sum(len(request.criteria) for request in requests),
            repeats=self._config.repeat,
            digest=digest(terms),
            selected_by=selected_by,
        )
        suite = tuple(sorted({request.task.id for request in requests}))
        return Share(shard=Shard(number=number, of=of, suite=suite), whole=whole)

    def _admit(self, task: Task) -> None:
        file, store = task.file, self._config.store
        if first := self.tasks.get(task.id):
            problem = f"{first.task.file} has the id {task.id!r} too. Give one its own `id`."
            raise FileError(file, problem)
        if file.is_relative_to(store) or store.is_relative_to(task.input_folder):
            raise FileError(file, f"the store {store} overlaps it. Move it with --mka-store.")
