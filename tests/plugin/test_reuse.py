"""What shaped the work decides whether the store may answer."""

import pytest

from harness.project import RUBRIC, write
from harness.scripts import finish, grade, steps
from pytest_mka.store import digests

A, B, C = RUBRIC


@pytest.fixture
def stored(project):
    project.task(files={"input/data.csv": "1,2"})
    project.grader.script = grade(unmet="a")
    project.run()
    return project


def paid(project):
    """Agent conversations, and the criteria of each grader conversation."""
    return len(project.agent.conversations), [seen.ids for seen in project.grader.conversations]


def test_nothing_changed_costs_nothing_and_says_so(stored):
    before = stored.results
    result = stored.run()
    assert paid(stored) == (0, [])
    assert stored.results["verdicts"] == before["verdicts"]
    assert stored.attempt == before["attempts"][0] | {"reused": True}
    result.stdout.fnmatch_lines(
        ["*0 new attempts to pay for, 1 reused", "Reused 1 of 1 attempt and 3 verdicts.*$0.00."]
    )


def test_weights_splits_ids_and_order_are_free(stored):
    stored.task(rubric=[C, B | {"id": "renamed"}, A | {"weight": 1, "split": "regression"}])
    stored.run()
    assert paid(stored) == (0, [])
    assert stored.results["wsr"]["regression"] == stored.run_results()["wsr"]["regression"] == 5 / 6


@pytest.mark.parametrize(
    "change", [{"text": "Other."}, {"reference": "S355"}, {"target": ["answer"]}, {"weight": -3}]
)
def test_a_changed_criterion_is_judged_again_alone(stored, change):
    stored.task(rubric=[A, B | change, C], weight_scale="open")
    stored.run()
    assert paid(stored) == (0, [["b"]])


@pytest.mark.parametrize("option", ["--mka-grader=opus", "--mka-grader-effort=high"])
def test_another_grader_runs_no_agent_and_loses_no_verdict(stored, option):
    stored.run(option)
    assert paid(stored) == (0, [["a", "b", "c"]])
    stored.run()
    assert paid(stored) == (0, [])


@pytest.mark.parametrize(
    "option",
    [
        "--mka-model=gemini:gemini-5",
        "--mka-effort=high",
        "--mka-max-turns=10",
        "--mka-timeout=1h",
        "--mka-memory-limit=1GB",
        "--mka-no-vision",
        "--mka-base-url={url}/other",
    ],
)
def test_a_changed_setting_is_never_answered_from_the_store(stored, option):
    stored.run("--mka-run=carbon", option.format(url=stored.agent.url))
    assert paid(stored) == (1, [["a", "b", "c"]])


@pytest.mark.parametrize("files", [{"input/data.csv": "1,3"}, {"input/more/new.txt": ""}])
def test_changed_inputs_are_attempted_again(stored, files):
    stored.task(files=files)
    stored.run()
    assert paid(stored)[0] == 1


def test_going_back_to_an_earlier_prompt_is_free(stored):
    stored.task(prompt="Do better.")
    stored.run()
    assert paid(stored)[0] == 1
    stored.task()
    stored.run()
    assert paid(stored) == (0, [])


def test_only_selected_criteria_are_paid_for_and_the_run_gathers_them(project):
    project.task()
    project.task("science/gel")
    project.run("suite/finance", "-m", "regression")
    assert paid(project) == (1, [["b", "c"]])
    project.run("suite/science")
    project.run("suite/finance", "-m", "climb")
    assert paid(project) == (0, [["a"]])
    assert project.run_results()["criteria"] == {"judged": 6, "total": 6}


def test_the_runs_results_drop_a_verdict_that_is_no_longer_current(stored):
    stored.task(rubric=[A | {"text": "Reworded."}, B, C])
    stored.run("-m", "regression")
    results = stored.run_results()
    assert [verdict["met"] for verdict in results["verdicts"]] == [None, True, True]
    assert results["complete"] is False


def test_more_repeats_pay_only_for_the_new_ones(stored):
    stored.grader.script = grade()
    stored.run("--mka-repeat=3").assert_outcomes(passed=8, xfailed=1)
    assert paid(stored)[0] == 2
    assert stored.results["wsr"]["overall"] == pytest.approx((0.5 + 1 + 1) / 3)


def test_fresh_sets_the_old_attempt_aside(stored):
    stored.agent.script = steps(finish("New."))
    stored.run("--mka-fresh")
    assert paid(stored)[0] == 1
    answers = {p.read_text(): "set-aside" in p.parts for p in stored.store.rglob("answer.md")}
    assert answers == {"Done.": True, "New.": False}


def test_each_variant_has_its_own_run(stored):
    stored.run("--mka-no-vision", "--mka-effort=low")
    assert stored.results["run"] == "carbon-low-no-vision"


@pytest.mark.parametrize("changed", ["checks.py", "helpers.py", "limit.txt", "../../../shared.py"])
def test_a_check_runs_again_when_anything_that_it_uses_changes(project, changed):
    files = {
        "checks.py": """
            from pathlib import Path
            from shared import SHARED
            from .helpers import HELPER
            def short(submission):
                limit = int(Path(__file__).with_name("limit.txt").read_text())
                assert 1 + SHARED + HELPER + limit < 9
        """,
        "helpers.py": "HELPER = 1",
        "limit.txt": "1",
        "../../../shared.py": "SHARED = 1",
    }
    project.ini("pythonpath = .")
    folder = project.task(rubric=[B | {"check": "short"}], files=files)
    project.run().assert_outcomes(passed=1)
    write(folder, {changed: files[changed].replace("1", "70")})
    project.run().assert_outcomes(failed=1)
    assert paid(project) == (0, [])


def test_a_changed_reference_is_submitted_again(project):
    for answer in ("One.", "Two."):
        project.task(files={"reference/answer.md": answer})
        project.run("--mka-agent=reference")
        assert answer in project.grader.requests[0].prompts[0]


def test_inputs_are_not_read_again_on_the_next_run(stored, monkeypatch):
    monkeypatch.setattr(digests, "_SETTLED_NS", -(10**9))
    stored.run()
    monkeypatch.delattr(digests, "file_digest")
    stored.run().stdout.fnmatch_lines(["Reused 1 of 1 attempt and 3 verdicts.*"])
    assert "file_digest" in stored.run("--cache-clear").stdout.str()
