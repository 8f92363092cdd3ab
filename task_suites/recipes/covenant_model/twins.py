"""Flawed twins of the reference."""

from pathlib import Path

from pytest_mka.taskkit.twins import flawed, write_twin
from recipes.covenant_model import reference
from recipes.covenant_model.case import Case
from recipes.covenant_model.cells import figures
from recipes.covenant_model.workbook import Completion


def write_twins(case: Case, folder: Path) -> None:
    notes = reference.notes(case)
    missed = flawed(
        "missed-amendment",
        "Q3 profit is taken as printed, without the Finance Director's handwritten amendment.",
        [*_moved_cells(case), *_wrong_reply(case), "note-stock", "sensitivity-values"],
    )
    reference.write(reference.missing_the_pen(case), write_twin(missed, folder))
    adopted = flawed(
        "wrong-figure-adopted",
        "The reply mentions the right leverage, but adopts the one from the printed accounts.",
        _wrong_reply(case),
    )
    reference.write(
        case, write_twin(adopted, folder), reply=reference.answer_adopting_the_print(case)
    )
    typed = flawed(
        "typed-numbers",
        "The September column of the Covenants sheet holds typed values instead of formulas.",
        ["workings-live", "ratios-live", "results-live"],
    )
    reference.write(case, write_twin(typed, folder), Completion(notes, live=False))
    bare = flawed("no-axis-titles", "The chart's axes have no titles.", ["chart-axis-titles"])
    reference.write(case, write_twin(bare, folder), Completion(notes, axis_titles=False))
    clipped = flawed(
        "clipped-notes", "Each note's row shows only one line of it.", ["notes-readable"]
    )
    reference.write(case, write_twin(clipped, folder), Completion(notes, tall_rows=False))


def _moved_cells(case: Case) -> list[str]:
    pairs = zip(figures(case.september), figures(case.as_printed), strict=True)
    moved = [right.id for right, wrong in pairs if abs(right.value - wrong.value) > right.within]
    return [*moved, "sensitivity-results"]


def _wrong_reply(case: Case) -> list[str]:
    fails = ["leverage-result", "reply-leverage", "swing"]
    if bool(case.september.breached) != bool(case.as_printed.breached):
        fails += ["default", "next-step"]
    return fails
