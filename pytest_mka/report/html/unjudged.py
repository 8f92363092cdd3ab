"""Why a criterion has no verdict, and what to do about it."""

from collections import defaultdict
from dataclasses import dataclass

from pytest_mka.records.results import Verdict
from pytest_mka.report.html.runs import Run

_RUN_AGAIN = "Fix the cause if it is still there, and run pytest again with the same options."


@dataclass(frozen=True)
class Trouble:
    cause: str
    advice: str


def trouble(run: Run, verdict: Verdict) -> Trouble:
    cause = verdict.reason or "The results give no cause. The output of pytest may have one."
    if verdict.status == "unfinished" and run.why_stopped and run.why_stopped != cause:
        cause = f"{cause}: {run.why_stopped}"
    summary = run.summaries.get((verdict.task, verdict.repeat))
    if verdict.status == "skipped":
        advice = "It counts neither for nor against the work. To judge it, remove that cause."
    elif verdict.judge == "grader":
        advice = (
            "The grader could not decide it, and a rerun does not ask again. "
            "Change the criterion or the task as the cause says, or judge it yourself."
        )
    elif summary and summary.ending:
        advice = f"{_RUN_AGAIN} The agent's work is stored, so only the judging is paid for."
    elif summary:
        advice = f"{_RUN_AGAIN} An agent that can resume goes on from its stored work."
    else:
        advice = f"{_RUN_AGAIN} Only the work that is missing is paid for."
    return Trouble(cause, advice)


def troubles(run: Run) -> list[tuple[Trouble, list[Verdict]]]:
    """Those that leave attempts without a score, the commonest first."""
    found = defaultdict(list)
    for verdict in run.results.verdicts:
        if verdict.status in ("error", "unfinished"):
            found[trouble(run, verdict)].append(verdict)
    return sorted(found.items(), key=lambda item: -len(item[1]))
