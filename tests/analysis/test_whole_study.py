"""Studies from start to end: pytest against scripted models, and then the `mka` command."""

import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from harness.scripts import finish, grade, record, shell, steps

TASKS = 6
RUBRIC = [
    {"id": name, "text": f"Says {name}.", "weight": weight, "split": "climb"}
    for name, weight in (("title", 1), ("span", 2), ("gap", 2), ("verdict", 5))
]
# What each model says in its first, second and third attempt at any task.
SKILLS = {
    "old-1": ["title span gap"] * 3,
    "old-2": ["title span", "title", "title span gap"],
    "old-3": ["title span gap verdict", "title span", "title span gap"],
    "old-4": ["title span gap", "span gap", "title span gap"],
    "strong": ["title span gap verdict"],
    "weak": ["title span gap"],
}


def scripted_models():
    attempts = {}

    def answer(seen):
        model = seen.body["model"]
        task = re.search(r"Do (\S+)\.", seen.prompts[0])[1]
        return finish("I found: " + next(attempts.setdefault((model, task), iter(SKILLS[model]))))

    return answer


def read_the_answer(seen):
    said = re.search(r"I found: ([a-z ]+)", seen.prompts[0])[1].split()
    return record({name: name in said for name in seen.ids})


def test_a_panel_a_split_two_new_models_a_comparison_and_a_gate(project, mka):
    for number in range(TASKS):
        project.task(f"finance/task-{number}", RUBRIC)
    project.agent.script, project.grader.script = scripted_models(), read_the_answer

    def evaluate(model, *options):
        # The scripted models run no commands, so there is nothing to confine.
        return project.run(
            f"--mka-run={model}", "--mka-sandbox=none", *options, model=f"chat:{model}"
        )

    panel = [name for name in SKILLS if name.startswith("old")]
    evaluate("old-1", "--mka-repeat=2")
    for model in panel:
        evaluate(model, "--mka-repeat=3")
        assert len(project.agent.conversations) == TASKS * (1 if model == "old-1" else 3)
    assert mka.json("score", "old-2")["reliability"]["weight"] == pytest.approx(
        {"always": 0.1, "sometimes": 0.4, "never": 0.5}
    )

    split = mka.json("split", *panel, "--out", "splits.json")
    assert (split["regression"], split["climb"]) == (2 * TASKS, 2 * TASKS)

    for model, climb in (("strong", 1), ("weak", 2 / 7)):
        evaluate(model, "--mka-splits=splits.json")
        assert project.results["wsr"]["climb"] == pytest.approx(climb)
    pairs = {pair["metric"]: pair for pair in mka.json("compare", "strong", "weak")["pairs"]}
    assert {metric: (pair["difference"], pair["p_value"]) for metric, pair in pairs.items()} == {
        "climb": (pytest.approx(5 / 7), 2 / 2**TASKS),
        "regression": (0, 1),
        "overall": (0.5, 2 / 2**TASKS),
    }

    for model, baseline, status, verdict in (
        ("weak", "strong", 1, "FAILED"),
        ("strong", "weak", 0, "passed"),
    ):
        gate = f"--mka-baseline=mka-results/{baseline}/results.json"
        result = evaluate(model, "--mka-splits=splits.json", gate)
        assert (result.ret, project.agent.requests, project.grader.requests) == (status, [], [])
        result.stdout.fnmatch_lines([f"mka gate {verdict}: overall WSR *"])


def test_a_run_without_vision_is_known_for_its_twin(project, mka):
    project.task()
    project.run()
    project.grader.script = grade(unmet={"a"})
    project.run("--mka-no-vision", "--mka-run=blind")

    [found] = mka.json("compare", "blind", "carbon")["ablations"]

    assert (found["with_vision"], found["without_vision"]) == ("carbon", "blind")
    assert [(c["criterion"], c["due_to_vision"]) for c in found["lost_criteria"]] == [("a", False)]


def test_a_stored_run_is_reviewed_by_people_and_by_a_second_grader(project, mka):
    project.task()
    project.agent.script = steps(shell("echo 12 > output/span.txt"), finish("It is 12 m."))
    project.run()

    mka("labels", "carbon", "--out", "review/labels.xlsx")

    beside = Path("review/labels-files/001")
    assert {p.relative_to(beside).as_posix(): p.read_text() for p in beside.rglob("*.*")} == {
        "brief.md": "Do finance/beam.",
        "answer.md": "It is 12 m.",
        "submission/span.txt": "12\n",
    }
    with zipfile.ZipFile("review/labels.xlsx") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"Gives the span." in content
    assert not re.search(b"(?i)carbon|gemini|luna|I saw it", content)
    for copy, answers in (("ann.xlsx", ["no", "yes", "yes"]), ("bo.xlsx", [False, True, None])):
        book = openpyxl.load_workbook("review/labels.xlsx")
        assert book["Labels"]["D2"].hyperlink.target == "labels-files/001"
        for row, answer in enumerate(answers, 2):
            book["Labels"][f"G{row}"] = answer
        book.save(copy)

    project.grader.script = grade(unmet={"a"})
    project.run(grader="fable")

    assert project.agent.requests == []
    lenient = mka.json("agreement", "carbon@luna", "ann.xlsx", "bo.xlsx")
    assert (lenient["items"], lenient["false_passes"], len(lenient["raters"])) == (3, 1, 2)
    assert mka.json("agreement", "carbon@fable", "ann.xlsx", "bo.xlsx")["agreement"] == 1
    between = mka.json("agreement", "carbon@luna", "carbon@fable")
    assert [(d["criterion"], d["kind"]) for d in between["disagreements"]] == [("a", "false pass")]
