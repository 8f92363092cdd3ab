"""Made-up results, for tests of the statistics."""

from pytest_mka.records.results import Results


def verdict(task, criterion, met, weight=1, **more):
    return {"task": task, "criterion": criterion, "weight": weight, "met": met, **more}


def repeated(task, criterion, pattern, weight=1, **more):
    """One verdict for each letter: y, n, or ? for an error."""
    return [
        verdict(task, criterion, {"y": True, "n": False, "?": None}[letter], weight, **more)
        | {"repeat": repeat}
        for repeat, letter in enumerate(pattern, 1)
    ]


def run(name, *verdicts, **more):
    rows = [row for each in verdicts for row in (each if isinstance(each, list) else [each])]
    return Results.model_validate({"format": 1, "run": name, "verdicts": rows, **more})


def scoring(name, percents, **more):
    """A run whose tasks t0, t1, ... score these percentages."""
    rows = [
        verdict(f"t{task}", f"c{number}", number < percent)
        for task, percent in enumerate(percents)
        for number in range(100)
    ]
    return run(name, rows, **more)


def in_families(*names):
    return [{"id": f"t{task}", "family": name} for task, name in enumerate(names)]


def saved(results, folder, name=None):
    path = folder / f"{name or results.run}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(results.model_dump_json(exclude_defaults=True))
    return path
