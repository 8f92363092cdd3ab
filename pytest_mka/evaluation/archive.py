"""Keep a run's results.json in step with its store."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pytest_mka.analysis.tally import tally
from pytest_mka.analysis.wsr import AttemptId
from pytest_mka.errors import FileError
from pytest_mka.evaluation.run import Run
from pytest_mka.grading.checks import Checks
from pytest_mka.grading.judging import Judging
from pytest_mka.results import AttemptSummary, Outcome, Results, TaskSummary, Verdict, unjudged


def archive(run: Run, collected: Sequence[Checks], latest: Results) -> None:
    """Tasks that were collected are read anew from the store, against today's rubric.
    Others keep their rows, unless the run's settings have changed."""

    def update(before: Results | None) -> Results:
        earlier = before if before and before.settings == latest.settings else tally("", ())
        fresh = {checks.task.id for checks in collected}
        verdicts = [verdict for verdict in earlier.verdicts if verdict.task not in fresh]
        attempts = [attempt for attempt in earlier.attempts if attempt.task not in fresh]
        reader = _Reader(run, earlier, latest)
        for checks in collected:
            for repeat in reader.repeats(checks.task.id):
                verdicts += reader.verdicts(checks, repeat)
                attempts += reader.attempts(checks, repeat)
        tasks = [task for task in earlier.tasks if task.id not in fresh]
        tasks += [TaskSummary.of(checks.task, run.settings.project) for checks in collected]
        results = tally(latest.run, verdicts, attempts, tasks, latest.settings)
        return results.model_copy(update={"options": latest.options, "shard": latest.shard})

    grader = run.settings.grader
    run.folder.update_results(grader.name if grader else "none", update)


class _Reader:
    def __init__(self, run: Run, earlier: Results, latest: Results) -> None:
        self._run = run
        self._latest = _by_attempt(latest)
        self._earlier = _by_attempt(earlier)

    def repeats(self, task: str) -> list[int]:
        return sorted({repeat for name, repeat in (*self._earlier, *self._latest) if name == task})

    def attempts(self, checks: Checks, repeat: int) -> list[AttemptSummary]:
        with suppress(FileError):
            if summary := self._run.summary(checks.task, repeat):
                return [summary]
        return []

    def verdicts(self, checks: Checks, repeat: int) -> list[Verdict]:
        task, judging = checks.task, None
        with suppress(FileError):
            attempt = self._run.attempt_folder(task, repeat).load()
            judging = attempt and Judging(self._run.judges, checks, attempt)
        rows = []
        for criterion in task.criteria:
            outcome = (
                (judging and judging.outcome(criterion))
                or self._latest.get((task.id, repeat), {}).get(criterion.id)
                or self._unsettled(self._earlier.get((task.id, repeat), {}).get(criterion.id))
            )
            if outcome:
                rows.append(Verdict.of(task, repeat, criterion, outcome))
        return rows

    @staticmethod
    def _unsettled(before: Outcome | None) -> Outcome | None:
        """An error stays one until the criterion is judged. A verdict that is no longer current
        leaves a gap, which must not look like a choice of the user's."""
        if before and before.status == "judged":
            return unjudged("unfinished", "the task has changed since it was judged")
        return before


def _by_attempt(results: Results) -> Mapping[AttemptId, Mapping[str, Outcome]]:
    outcomes: dict[AttemptId, dict[str, Outcome]] = {}
    for verdict in results.verdicts:
        outcomes.setdefault((verdict.task, verdict.repeat), {})[verdict.criterion] = verdict.outcome
    return outcomes
