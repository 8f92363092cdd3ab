"""Flawed twins of the reference."""

from dataclasses import replace
from pathlib import Path

from pytest_mka.taskkit.twins import flawed, write_twin
from recipes.floor_plan_review import reference
from recipes.floor_plan_review.case import Case
from recipes.floor_plan_review.markup import marked_up_plan
from recipes.floor_plan_review.rubric import RESULTS, measurements


def write_twins(case: Case, folder: Path) -> None:
    misread = replace(case, design=case.superseded, superseded=case.design)
    rooms = ["hall-size", "hall-area", "classroom-area", "classroom-load"]
    superseded = flawed(
        "superseded-plan",
        "The superseded revision of the plan is reviewed instead of the current one.",
        ["revision", "superseded", *rooms, *_differences(case, misread)],
    )
    reference.write(misread, write_twin(superseded, folder))
    lenient = replace(case, sized_for_hall_only=True)
    adopted = flawed(
        "wrong-width-adopted",
        "The right width of final exit is worked out, but a smaller one for the hall is adopted.",
        ["exit-width-needed", *_differences(case, lenient)],
    )
    reference.write(lenient, write_twin(adopted, folder))
    unlabelled = flawed(
        "unlabelled-plan",
        "The marks on the plan carry no figures.",
        ["plan-hall", "plan-corridor", "plan-dead-end"],
    )
    reference.write(case, write_twin(unlabelled, folder), marked_up_plan(case, labelled=False))
    clipped = flawed(
        "clipped-plan",
        "The east end of the plan is cut off, and the dead end with it.",
        ["plan-whole", "plan-dead-end"],
    )
    plan = marked_up_plan(case)
    west = plan.crop((0, 0, round(plan.width * 0.62), plan.height))
    reference.write(case, write_twin(clipped, folder), west)


def _differences(case: Case, flawed: Case) -> list[str]:
    """The criteria on which a review of the flawed case must go wrong."""
    right, wrong = measurements(case), measurements(flawed)
    fails = [
        id for id in right if abs(right[id]["value"] - wrong[id]["value"]) > right[id]["within"]
    ]
    missed, invented = ({*a.failed} - {*b.failed} for a, b in ((case, flawed), (flawed, case)))
    fails += [RESULTS[clause][0] for clause in sorted(missed | invented)]
    fails += [f"remedy-{clause}" for clause in sorted(missed)]
    if invented:
        fails.append("no-needless-change")
    if flawed.decision != case.decision:
        fails.append("decision")
    return fails
