"""Find a run, and see why it failed."""

import json
import shlex
from pathlib import Path

import pytest

from harness.project import RUBRIC, write
from harness.scripts import call, finish, shell, steps
from manual.pages import page
from manual.test_manual import follow
from pytest_mka import read_run

A, B, C = RUBRIC


def stored(name, rows=(("t", "c", 1, True),), **keys):
    names = ("task", "criterion", "weight", "met")
    verdicts = [dict(zip(names, row, strict=False)) | dict(*row[4:]) for row in rows]
    content = {"format": 1, "run": name, "verdicts": verdicts, **keys}
    write(Path("mka-results", name), {"results.json": json.dumps(content)})


def test_runs_are_listed_and_the_last_is_the_one_last_started(failed, mka):
    failed.evaluate(run="later", grader="none")
    later, carbon = mka.json("runs")["runs"]
    assert (later["run"], later["last"], later["complete"]) == ("later", True, False)
    assert (carbon["agent"], carbon["grader"]) == ("builtin", "gpt-6-luna")
    assert (carbon["wsr"], carbon["complete"], carbon["gates_hold"]) == (0.7, True, False)
    assert carbon["date"] == failed.run_results()["date"]
    [attempt] = failed.run_results()["attempts"]
    assert carbon["cost_usd"] == attempt["cost_usd"] + attempt["grader"]["cost_usd"]
    failed.evaluate(fail_under="regression=95")
    assert (read_run("last").run, read_run("last@luna").run) == ("carbon", "carbon@luna")
    (failed.store / "later/results.json").write_text("{")
    listed = mka("runs").splitlines()
    assert "cannot be read" in listed[1] and "70.0%" in listed[2] and "last" in listed[2]
    (failed.store / ".last").unlink()
    assert "cannot be read" in mka.refusal("score", "last")


def test_a_run_is_named_by_its_start_and_a_miss_lists_the_near_ones(mka):
    assert mka.json("runs") == {"runs": []}
    for name in ("carbon", "carbon-no-vision", "fable"):
        stored(name)
    for typed, name in {"carbon": "carbon", "carbon-": "carbon-no-vision", "f": "fable"}.items():
        assert mka.json("score", typed)["run"] == name
    assert "start with 'car': carbon, carbon-no-vision." in mka.refusal("show", "car")
    assert "Did you mean 'carbon' or 'carbon-no-vision'?" in mka.refusal("show", "Carbon")
    assert "Did you mean 'carbon-no-vision'?" in mka.refusal("clean", "vision")
    assert "Use one of: carbon, carbon-no-vision, fable." in mka.refusal("compare", "f", "zzz")
    assert mka.json("merge", "f", "--baseline=carbon-", "--out=all.json")["gates"][0]["holds"]


def test_groups_say_what_each_costs_the_score(mka):
    chart, check = {"tags": ["chart"], "target": [".xlsx"]}, {"judge": "check"}
    rule = {"judge": "rule", "reason": "Nothing was submitted."}
    rows = [
        *(
            ("one", "a", 6, False, chart),
            ("one", "b", 2, False, check),
            ("one", "c", 2, True, chart),
        ),
        *(("two", "a", 1, True), ("two", "rude", -4, True)),
        ("three", "a", 1, False, rule | {"split": "regression"}),
        ("four", "a", 1, True),
        *(("five", "a", 1, None, {"judge": "grader"}), ("five", "b", 1, None)),
    ]
    stored("run", rows, attempts=[{"task": "three", "ending": "turn-limit"}])
    shown = mka.json("show", "run")
    lost = {by: {g["name"]: g["lost"] for g in groups} for by, groups in shown["by"].items()}
    assert lost["cause"] == pytest.approx(
        {
            "a penalty applies": 0.25,
            "nothing was submitted": 0.25,
            "the grader found it unmet": 0.15,
            "a check failed": 0.05,
            "an error, not a verdict": None,
            "the grader could not decide": None,
        }
    )
    assert (lost["target"][".xlsx"], lost["ending"]["turn-limit"]) == pytest.approx((0.15, 0.25))
    by_tag = [(g["name"], g["unmet"], g["of"]) for g in shown["by"]["tag"]]
    assert by_tag == [("chart", 1, 2), ("(none)", 5, 7)]
    assert [row["task"] for row in shown["unmet"]] == ["five", "three", "one", "two", "one", "five"]
    said = mka("show", "run")
    assert "9 criteria in 5 attempts: 4 unmet, 3 satisfied, 2 with no verdict." in said
    assert "By how the attempt ended" in said


def test_an_error_is_shown_whole_and_once(mka):
    error = {"reason": "It printed:\n" + "    a frame\n" * 40 + "    KeyError: 'x'"}
    stored("run", [("t", "a", 1, None, error), ("t", "b", 1, None, error)])
    said = mka("show", "run").splitlines()
    assert [line.strip() for line in said if "KeyError" in line] == ["KeyError: 'x'"]
    assert "  reason     the same as t [a]" in said


def test_only_what_newly_fails_is_shown_against_another_run(mka):
    stored("main", [("t", "old", 1, False), ("t", "broken", 1, True), ("t", "fixed", 1, False)])
    now = {"old": False, "broken": False, "fixed": True, "added": False}
    stored("ours", [("t", name, 1, met) for name, met in now.items()])
    shown = mka.json("show", "ours", "--against=main", "--markdown=ours.md")
    assert [row["criterion"] for row in shown["unmet"]] == ["broken", "added"]
    table = Path("ours.md").read_text().partition("against main: 2 criteria")[2].splitlines()[4:6]
    assert [row.split("|")[-2].strip() for row in table] == ["not judged", "satisfied"]
    mka("merge", "ours", "--baseline=main", "--out=all.json", "--markdown=all.md", status=1)
    assert "Newly failing against the baseline: 2 criteria" in Path("all.md").read_text()


def test_it_leads_from_a_failed_gate_to_the_evidence_and_the_overruling(project, mka):
    def judge(seen):
        evidence = [{"file": "memo.txt", "quote": "Grade S275"}]
        said = {"met": False, "reason": "Wrong \x1b[2Jgrade.", "evidence": evidence}
        return call("record_verdicts", verdicts=[{"id": name, **said} for name in seen.ids])

    project.agent.script = steps(shell("echo Grade S275 > output/memo.txt"), finish())
    project.grader.script = judge
    project.task(rubric=[A, B | {"text": "An earlier wording."}])
    project.evaluate()
    project.task(rubric=[A, B])
    project.evaluate(fail_under="regression=95")

    overview = mka("show", "last")
    assert "mka gate FAILED" in overview and "\x1b" not in overview
    assert overview.index("beam [b]: not met") < overview.index("beam [a]: not met")
    lines = mka("show", "last", "suite/finance/beam/", "b").splitlines()
    fields = dict(line.split(None, 1) for line in lines if line.startswith("  "))
    assert fields["evidence"] == 'memo.txt: "Grade S275"'
    assert Path(fields["file"]).read_text() == "Grade S275\n"
    assert "echo Grade S275" in Path(fields["transcript"]).read_text()
    assert B["text"] in Path(fields["grading"]).read_text()

    mka(*shlex.split(lines[-1].partition("mka ")[2]), "--reason=S275 will do.", "--author=Ann")
    shown = mka("show", "carbon")
    assert "All-pass 0.0%" in shown
    assert "gate passed" in shown and "[b]: met (weight 3, regression, overruled by Ann" in shown


def test_the_manuals_examples(project):
    project.task("finance/covenant-model", rubric=[A | {"id": "leverage-q3"}])
    project.evaluate()
    assert follow(project, page("daily.md")) == 6
    assert read_run("last").verdicts[0].reason == "D14 is typed in, not calculated."
