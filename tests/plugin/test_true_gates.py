"""No gate passes on less than it claims."""

import json

import pytest

from harness.project import RUBRIC, write
from harness.scripts import finish, grade
from pytest_mka.cli import main

A, B, C = RUBRIC
GATE = "--mka-fail-under=overall=50"


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_a_task_that_is_not_collected_leaves_the_results_incomplete(project, capsys, extra):
    project.task()
    project.task("science/gel", [A | {"check": "ok"}], {"checks.py": "def ok(s:"})
    result = project.run("--continue-on-collection-errors", GATE, *extra)
    assert result.outlines[-1].startswith("mka gate FAILED: overall WSR must reach 50%, but 1 file")
    assert project.results["complete"] is project.run_results()["complete"] is False
    assert "SyntaxError" in project.results["uncollected"]["suite/science/gel/task.yaml"]
    capsys.readouterr()
    assert main(["merge", "out.json", "--out=all.json", "--fail-under=overall=50"]) == 1
    assert main(["score", "carbon"]) == 0
    assert capsys.readouterr().out.count("INCOMPLETE: 1 file of the suite") == 2

    assert project.run("suite/finance", GATE).ret == 0
    assert project.run_results()["complete"] is False
    write(project.path, {"suite/science/gel/checks.py": "def ok(s): pass"})
    project.run()
    assert project.run_results()["complete"] is True


def test_a_broken_conftest_above_tasks_counts_too(project):
    project.task()
    project.task("science/gel")
    write(project.path, {"suite/science/conftest.py": "import no_such_module"})
    result = project.run("--continue-on-collection-errors", GATE)
    assert (
        "gate FAILED" in result.outlines[-1] and "suite/science" in project.results["uncollected"]
    )


def test_a_task_in_a_folder_that_pytest_skips_by_default_is_collected(project):
    for name in ("finance/build", "dist/new/science/gel", "venv/dye", ".drafts/ink"):
        project.task(name, [A])
    write(project.path, {"build/lib/test_copy.py": "def test_it(): assert False"})
    result = project.run()
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines(["*suite/.drafts holds tasks, and is hidden."])
    project.run("--ignore=suite/dist").assert_outcomes(passed=2)
    project.ini("norecursedirs = build dist .*")
    project.run().assert_outcomes(passed=1)


def test_a_gate_over_some_of_the_tasks_says_so(project):
    project.task()
    project.task("science/gel", [A])
    for extra in ([], ["-m", "regression"]):
        result = project.run("--mka-fail-under=regression=95", *extra)
        assert result.outlines[-1].endswith("100.0% reaches 95%, over 1 of 2 tasks")


def test_a_gate_on_a_split_counts_the_criteria_that_are_in_none(project):
    project.task(rubric=[A | {"split": "regression"}, B | {"split": ""}])
    result = project.run("--mka-fail-under=regression=95", "--mka-fail-under=overall=95")
    result.stdout.fnmatch_lines(
        [
            "In no split, and so only in Overall WSR: 1 criterion.",
            "*regression WSR 100.0% reaches 95%, leaving out 1 criterion with no split",
            "*overall WSR 100.0% reaches 95%",
        ]
    )


def test_shards_of_different_selections_are_not_merged(project, capsys):
    project.task()
    project.task("science/gel")
    project.run("--mka-shard=2/2", "--mka-json=2.json")
    for options, rubric, difference in [
        (["-m", "regression"], RUBRIC, "criteria (4 by -m regression and 6 by no -k or -m)"),
        (["--mka-repeat=2"], RUBRIC, "repeats (2 and 1)"),
        ([], [A | {"weight": 1}, B, C], "briefs, rubrics or splits"),
    ]:
        project.task("science/gel", rubric)
        project.run("--mka-shard=1/2", "--mka-json=1.json", *options)
        assert main(["merge", "1.json", "2.json", "--out=all.json", GATE]) == 2
        assert difference in capsys.readouterr().err


def test_the_results_are_of_the_attempt_that_was_judged_whatever_changes_meanwhile(project):
    folder = project.task(files={"input/n.txt": "1"})
    project.run()
    write(folder, {"input/n.txt": "2"})
    project.agent.script = lambda seen: (write(folder, {"input/n.txt": "1"}), finish())[1]
    project.grader.script = grade("abc")
    assert project.run(GATE).ret == pytest.ExitCode.TESTS_FAILED
    assert (project.results["wsr"]["overall"], project.results["complete"]) == (0, True)


def test_tasks_whose_node_ids_collide_are_refused(project, tmp_path):
    for name in "xy":
        write(tmp_path / name, {"task.yaml": json.dumps({"prompt": name, "rubric": RUBRIC})})
    result = project.run("-c", "tox.ini", tmp_path / "x", tmp_path / "y", GATE)
    assert (result.ret, project.requests) == (pytest.ExitCode.USAGE_ERROR, [])
    result.stderr.fnmatch_lines(["*two tasks have the node id*--rootdir."])


def test_a_check_runs_every_time_and_needs_no_sandbox_for_what_it_has_read(project, caplog):
    checks = """
        from pathlib import Path
        def short(submission):
            assert len(submission.file("memo.txt").text) <= int(Path("limit").read_text())
    """
    project.task(
        rubric=[B | {"check": "short"}], files={"checks.py": checks, "reference/memo.txt": "12 m"}
    )
    caplog.set_level("INFO", "pytest_mka")
    for limit, wsr in (("9", 1), ("1", 0), ("none", None)):
        caplog.clear()
        write(project.path, {"limit": limit})
        assert project.evaluate(agent="reference").wsr.overall == wsr
        assert project.run_results("reference")["wsr"]["overall"] == wsr
        assert ("starting a sandbox" in caplog.text) is (limit == "9")


def test_running_one_task_keeps_the_checks_of_another_with_imports_of_its_own(project):
    for name in "xy":
        checks = f"import sys; sys.path.insert(0, 'lib/{name}')\nfrom of_{name} import ok"
        project.task(f"f/{name}", [B | {"check": "ok"}], {"checks.py": checks})
        write(project.path, {f"lib/{name}/of_{name}.py": "def ok(s): pass"})
    project.run()
    project.run("suite/f/x")
    assert project.run_results()["criteria"] == {"judged": 2, "total": 2}


def test_an_unselected_criterion_that_a_rule_fails_does_not_skew_the_run(project):
    project.task(rubric=[A | {"target": [".xlsx"]}, B, C])
    project.run("-m", "regression")
    assert project.run_results()["wsr"] == {"overall": 1, "regression": 1, "climb": None}
