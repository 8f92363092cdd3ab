"""Nothing earns nothing: verdicts that need no judge."""

from pathlib import PurePosixPath

from pytest_mka.records.results import Outcome
from pytest_mka.store.attempt import Attempt
from pytest_mka.tasks.task import ANSWER, Criterion

_SAME_TYPE = {".jpeg": ".jpg", ".tiff": ".tif", ".yml": ".yaml", ".htm": ".html"}


def submitted_types(attempt: Attempt) -> set[str]:
    """File types, and `answer`. An empty file or a blank answer is nothing."""
    types = {ANSWER} if attempt.answer.strip() else set()
    for name, path in attempt.files.items():
        if path.stat().st_size:
            suffixes = PurePosixPath(name.lower()).suffixes
            types.update("".join(suffixes[at:]) for at in range(len(suffixes) + 1))
    return {_SAME_TYPE.get(name, name) for name in types}


def ruled_out(criterion: Criterion, submitted: set[str]) -> Outcome | None:
    if not submitted:
        return Outcome(met=False, reason="Nothing was submitted.", judge="rule")
    targets = {_SAME_TYPE.get(target, target) for target in criterion.target}
    if targets and submitted.isdisjoint(targets):
        wanted = " or ".join(t if t == ANSWER else f"{t} file" for t in criterion.target)
        return Outcome(met=False, reason=f"No {wanted} was submitted.", judge="rule")
    return None
