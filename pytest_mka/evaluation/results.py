"""Keep a run's results.json in step with its store."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from pytest_mka.analysis.tally import tally
from pytest_mka.common.errors import FileError
from pytest_mka.evaluation.run import Run
from pytest_mka.grading.checks import Checks
from pytest_mka.grading.judging import Judging
from pytest_mka.records.results import Outcome, Results, TaskSummary, Verdict, unjudged

_Rows = Mapping[str, Verdict]
"""One attempt's, by criterion."""

_OUTDATED = unjudged("unfinished", "the task has changed since it was judged")


def archive(run: Run, collected: Sequence[Checks], latest: Results) -> None:
    """Tasks that were collected are brought up to date with today's rubric, selected or not.
    Others keep their rows, unless the run's settings have changed."""

    def update(before: Results | None) -> Results:
        earlier = before if before and before.settings == latest.settings else tally("", ())
        ids = {checks.task.id for checks in collected}
        verdicts = [verdict for verdict in earlier.verdicts if verdict.task not in ids]
        attempts = [attempt for attempt in earlier.attempts if attempt.task not in ids]
        tasks = [task for task in earlier.tasks if task.id not in ids]
        old, new = _by_attempt(earlier.verdicts), _by_attempt(latest.verdicts)
        summaries = {(attempt.task, attempt.repeat): attempt for attempt in latest.attempts}
        for checks in collected:
            task = checks.task
            tasks.append(TaskSummary.of(task, run.settings.project))
            for repeat in old[task.id].keys() | new[task.id].keys():
                rows = old[task.id][repeat], new[task.id][repeat]
                verdicts += _current(run, checks, repeat, *rows)
                if summary := summaries.get((task.id, repeat)) or run.summary(task, repeat):
                    attempts.append(summary)
        results = tally(latest.run, verdicts, attempts, tasks, latest.settings)
        return results.model_copy(update={"options": latest.options, "shard": latest.shard})

    grader = run.settings.grader
    run.folder.update_results(grader.name if grader else "none", update)


def _current(run: Run, checks: Checks, repeat: int, old: _Rows, new: _Rows) -> list[Verdict]:
    task = checks.task
    judged = {name: verdict for name, verdict in new.items() if verdict.status == "judged"}
    judging = None
    if len(judged) < len(task.criteria):
        with suppress(FileError):
            attempt = run.attempt_folder(task, repeat).load()
            judging = attempt and Judging(run.judges, checks, attempt)
    rows = []
    for criterion in task.criteria:
        name = criterion.id
        if name in judged:
            rows.append(judged[name])
        elif outcome := (judging and judging.outcome(criterion)) or _unsettled(name, old, new):
            rows.append(Verdict.of(task, repeat, criterion, outcome))
    return rows


def _unsettled(name: str, old: _Rows, new: _Rows) -> Outcome | None:
    """An error stays one until the criterion is judged. A verdict that is no longer current
    leaves a gap, which must not look like a choice of the user's."""
    last = new.get(name) or old.get(name)
    return last and (_OUTDATED if last.status == "judged" else last.outcome)


def _by_attempt(verdicts: Iterable[Verdict]) -> Mapping[str, Mapping[int, _Rows]]:
    rows: dict[str, dict[int, dict[str, Verdict]]] = defaultdict(lambda: defaultdict(dict))
    for verdict in verdicts:
        rows[verdict.task][verdict.repeat][verdict.criterion] = verdict
    return rows
