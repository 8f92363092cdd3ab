"""Which versions of our prompts and tools a score rests on. An upgrade redoes no paid work."""

from collections import Counter
from collections.abc import Iterator

from pytest_mka.common import text
from pytest_mka.records.results import Results


def grader_versions(results: Results) -> Counter[str]:
    """How many verdicts each had a vote in. The first release marked only the whole results."""
    stated = _stated(results, "grader")
    marks = Counter(v.grader_version or stated for v in results.verdicts if v.judge == "grader")
    versions = Counter[str]()
    for mark, number in marks.items():
        versions.update(dict.fromkeys(mark.split("+") if mark else (), number))
    return versions


def version_notes(results: Results) -> Iterator[str]:
    versions, current = grader_versions(results), _stated(results, "grader")
    regrade = "--mka-regrade judges the work again."
    if len(versions) > 1:
        listed = ", ".join(
            f"{text.count(number, 'verdict')} from {version:.8}"
            + (" (current)" if version == current else " (older)")
            for version, number in versions.most_common()
        )
        yield f"This score mixes grader versions: {listed}. {regrade}"
    elif versions and current and current not in versions:
        [(version, number)] = versions.items()
        verdicts = text.count(number, "verdict is", "verdicts are")
        yield f"{verdicts} from an older grader version, {version:.8}. {regrade}"
    current = _stated(results, "agent")
    if older := sum(a.agent_version not in (None, current) for a in results.attempts):
        attempts = text.count(older, "attempt was", "attempts were")
        yield f"{attempts} begun with an older agent prompt. --mka-fresh pays to start over."


def unversioned(setting: object) -> object:
    """Settings name the installed version, which need not be the one that did the work."""
    if not isinstance(setting, dict):
        return setting
    return {name: value for name, value in setting.items() if name != "instructions"}


def _stated(results: Results, who: str) -> str | None:
    identity = results.settings.get(who)
    return str(identity.get("instructions") or "") or None if isinstance(identity, dict) else None
