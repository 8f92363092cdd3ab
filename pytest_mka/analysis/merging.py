"""Join the shards of one run."""

from collections.abc import Mapping

from pytest_mka.analysis.tally import tally
from pytest_mka.common import text
from pytest_mka.common.errors import MkaError
from pytest_mka.records.results import Results


class NotShards(MkaError):
    """These results do not add up to one run."""


def merge(shards: Mapping[str, Results], run: str | None = None) -> Results:
    """The keys name the shards in messages."""
    _require_alike(shards)
    owners = _owners(shards)
    _require_whole(shards, owners)
    first, parts = next(iter(shards.values())), shards.values()
    tasks = {task.id: task for shard in parts for task in shard.tasks}
    for name, shard in shards.items():
        tasks |= {task.id: task for task in shard.tasks if owners.get(task.id) == name}
    merged = tally(
        run or first.run,
        (verdict for shard in parts for verdict in shard.verdicts),
        (attempt for shard in parts for attempt in shard.attempts),
        tasks.values(),
        first.settings,
    )
    about = {"options": first.options, "date": max(shard.date or "" for shard in parts) or None}
    for name in ("version", "commit"):
        is_shared = all(getattr(shard, name) == getattr(first, name) for shard in parts)
        about[name] = getattr(first, name) if is_shared else None
    return merged.model_copy(update=about)


def _require_alike(shards: Mapping[str, Results]) -> None:
    (first_name, first), *others = shards.items()
    for name, shard in others:
        keys = sorted(first.settings.keys() | shard.settings.keys())
        differences = [key for key in keys if first.settings.get(key) != shard.settings.get(key)]
        if first.shard and shard.shard and first.shard.suite != shard.shard.suite:
            differences.append("selection of tasks")
        if differences:
            raise NotShards(
                f"{first_name} and {name} differ in their {' and '.join(differences)}. "
                "Run every shard with the same options and tasks."
            )


def _owners(shards: Mapping[str, Results]) -> dict[str, str]:
    owners: dict[str, str] = {}
    for name, shard in shards.items():
        for verdict in shard.verdicts:
            if (owner := owners.setdefault(verdict.task, name)) != name:
                raise NotShards(
                    f"{owner} and {name} both hold {verdict.task}. Name each shard once."
                )
    return owners


def _require_whole(shards: Mapping[str, Results], owners: Mapping[str, str]) -> None:
    for shard in filter(None, (results.shard for results in shards.values())):
        if gaps := [(at, task) for at, task in enumerate(shard.suite) if task not in owners]:
            absent = sorted({at % shard.of + 1 for at, _ in gaps})
            raise NotShards(
                f"no shard holds {text.count(len(gaps), 'task')}, such as {gaps[0][1]}. "
                f"Add the results of {', '.join(f'{number}/{shard.of}' for number in absent)}."
            )
