"""The main job, on each protocol, with the real SDKs, sandbox and LibreOffice."""

import json
import re

import pytest

from harness.project import MODELS, drawing
from harness.scripts import Say, call, finish, record, shell, steps

RUBRIC = [
    {"id": "load", "text": "The load is 36 kN.", "weight": 5, "split": "climb", "check": "load"},
    {"id": "moment", "text": "Gives the moment.", "weight": 4, "split": "climb"},
    {"id": "colour", "text": "Names the colour.", "weight": 1, "split": "climb"},
    {"id": "live", "text": "The load is a formula.", "weight": 3, "split": "regression"},
    {"id": "prints", "text": "The sheet prints.", "weight": 3, "split": "regression"},
    {"id": "chart", "text": "Has a chart.", "weight": 2, "split": "regression"},
]
CHECKS = """
def load(submission):
    assert submission.file("*.xlsx").cell("Beam", "B3").number == 36
"""
BUILD = """python - <<'END'
import openpyxl
book = openpyxl.Workbook()
sheet = book.active
sheet.title = "Beam"
for row in [("Span", 12), ("Load a metre", 3), ("Load", "=B1*B2")]:
    sheet.append(row)
book.save("output/beam.xlsx")
END"""
READ = """python -c '
import openpyxl
print(openpyxl.load_workbook("submission/beam.xlsx")["Beam"]["B3"].value)'"""

# A request is 1,000 new, 8,000 cached and 1,000 written tokens in, and 500 out. Gemini has no
# cache writes, so there they count as new.
COST_A_REQUEST = {
    "fable": (1000 * 8 + 8000 * 0.20 + 1000 * 10 + 500 * 40) / 1e6,
    "astra": (1000 * 10 + 8000 * 1 + 1000 * 12.5 + 500 * 50) / 1e6,
    "carbon": (2000 * 4 + 8000 * 0.20 + 500 * 20) / 1e6,
}


def name_the_colour(seen):
    red, green, blue = seen.images[0].convert("RGB").getpixel((10, 10))
    return finish("It is red." if red > 200 > green + blue else "I saw nothing.", ["beam.xlsx"])


def judge(seen):
    page, formula = seen.results
    has_ink = page.images[0].convert("L").getextrema()[0] < 100
    return record(
        {
            "moment": False,
            "colour": "It is red." in seen.prompts[0],
            "live": formula.text.startswith("=B1*B2"),
            "prints": has_ink,
            "chart": False,
        }
    )


@pytest.mark.parametrize("model", MODELS)
def test_an_agent_builds_a_workbook_and_a_grader_scores_it(project, model):
    folder = project.task(rubric=RUBRIC, files={"checks.py": CHECKS})
    drawing(folder / "input/plan.png", size=(9000, 3000))
    project.agent.script = steps(
        call("view_image", path="input/plan.png"), shell(BUILD), name_the_colour
    )
    look = [("view_image", {"path": "submission/beam.xlsx"}), ("shell", {"command": READ})]
    project.grader.script = steps(Say("Let me look.", look), judge)

    result = project.run(model=model, grader=model)

    result.assert_outcomes(passed=4, failed=1, xfailed=1)
    assert project.results["wsr"] == pytest.approx(
        {"climb": 6 / 10, "regression": 6 / 8, "overall": 12 / 18}
    )
    assert project.results["complete"] is True
    assert project.attempt["turns"] == 3
    assert project.attempt["cost_usd"] == pytest.approx(3 * COST_A_REQUEST[model])
    assert project.attempt["grader"]["cost_usd"] == pytest.approx(2 * COST_A_REQUEST[model])
    tokens = project.attempt["tokens"]
    assert (tokens["cache_read"], tokens["output"], sum(tokens.values())) == (24000, 1500, 31500)
    result.stdout.fnmatch_lines(
        [
            f"mka: run {model}: 1 new attempt to pay for, 5 criteria for {model} to grade",
            "Climb WSR 60.0%   Regression WSR 75.0%   Overall WSR 66.7%",
            "finance * 1 * 60.0% * 75.0% * 66.7%",
            "  4  finance/beam [[]moment] Gives the moment.",
            "agent * 3 * 30.0k * 80.0% * 1.5k * $*",
            "grader * 2 * 20.0k * 80.0% * 1.0k * $*",
        ]
    )


def test_tasks_count_equally_however_much_weight_they_have(project):
    project.task("finance/small", [{"id": "one", "text": "One.", "weight": 1}])
    project.task("science/large", [{"id": n, "text": n, "weight": 5} for n in "wxyz"])
    project.grader.script = lambda seen: record({n: n in ("one", "w") for n in seen.ids})

    result = project.run()

    assert project.results["wsr"] == {"overall": 0.625, "regression": None, "climb": None}
    result.stdout.fnmatch_lines(["Overall WSR 62.5%", "*`mka split`*"])


def test_the_store_holds_plain_versioned_files(project):
    project.task()
    project.agent.script = steps(shell("echo hi > output/note.txt"), finish("It is 12 m."))

    project.run()

    folder = project.attempt_folder
    assert (folder / "submission/note.txt").read_text() == "hi\n"
    assert (folder / "answer.md").read_text() == "It is 12 m."
    lines = (folder / "transcript.jsonl").read_text().splitlines()
    assert [json.loads(line)["kind"] for line in lines] == ["start", *["reply", "result"] * 2]
    assert json.loads(lines[0])["format"] == 1
    stored = [path for path in project.store.rglob("*.json") if "rendered" not in path.parts]
    assert {json.loads(path.read_text())["format"] for path in stored} == {1}
    assert {path.stem for path in stored} == {
        *("settings", "attempt", "verdicts", "batch", "run", "results", "luna")
    }
    assert not list(project.store.rglob("room"))
    assert project.run_results()["verdicts"] == project.results["verdicts"]


def test_the_summary_of_a_large_suite_fits_one_screen(project):
    rubric = [
        {"text": f"Fact {n}.", "weight": 3, "check": "no", "split": "climb"} for n in range(3)
    ]
    files = {"checks.py": "def no(s): assert False", "reference/answer.md": "No."}
    for number in range(25):
        project.task(f"domain{number}/task", rubric, files)

    result = project.run("--mka-agent=reference")

    summary = re.split(r"=+ mka: reference =+\n", result.stdout.str())[1].splitlines()
    assert len(summary) <= 30
    result.stdout.fnmatch_lines(["16 others * 16 *", "Heaviest unmet criteria (5 of 75):"])
