"""What the agent spends on a task, on average. The grader's share is not included."""

from collections import defaultdict
from collections.abc import Callable, Collection
from statistics import fmean

from pytest_mka.analysis.wsr import scored_attempts
from pytest_mka.records.results import Results
from pytest_mka.records.spend import Record, Spend, known_sum


class Effort(Record):
    """A mean with an unknown part is unknown."""

    turns: float | None
    minutes: float | None
    input_tokens: float | None
    output_tokens: float | None
    cost_usd: float | None


def mean_effort(results: Results, tasks: Collection[str] | None = None) -> Effort:
    """Over the attempts that were scored. As for a WSR, repeats are averaged first."""
    recorded = {(attempt.task, attempt.repeat): attempt for attempt in results.attempts}
    spends: dict[str, list[Spend]] = defaultdict(list)
    for task, repeat in scored_attempts(results.verdicts):
        if tasks is None or task in tasks:
            spends[task].append(recorded.get((task, repeat), Spend()))

    def mean(read: Callable[[Spend], float | None]) -> float | None:
        means = []
        for repeats in spends.values():
            if (total := known_sum(map(read, repeats))) is None:
                return None
            means.append(total / len(repeats))
        return fmean(means) if means else None

    return Effort(
        turns=mean(lambda spend: spend.turns),
        minutes=mean(lambda spend: spend.seconds and spend.seconds / 60),
        input_tokens=mean(lambda spend: spend.tokens.prompt if spend.tokens else None),
        output_tokens=mean(lambda spend: spend.tokens.output if spend.tokens else None),
        cost_usd=mean(lambda spend: spend.cost_usd),
    )
