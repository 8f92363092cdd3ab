"""A verdict, for a terminal."""

from pytest_mka.common.text import one_line
from pytest_mka.records.results import Outcome
from pytest_mka.tasks.task import Criterion


def unsatisfied(asked: Criterion, outcome: Outcome) -> str:
    lines = {
        "penalty applies" if asked.is_penalty else "not met": asked.text,
        "weight": f"{asked.weight:g}" + (f", {asked.split}" if asked.split else ""),
        "reference": asked.reference,
        "reason": outcome.reason,
        "flags": "; ".join(outcome.flags),
    }
    return "\n".join(f"{label}: {one_line(text)}" for label, text in lines.items() if text)
