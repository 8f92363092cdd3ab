"""Nothing is paid for without a reason that the user saw."""

import pytest

from harness.project import RUBRIC
from harness.scripts import Refuse, finish, grade, shell, steps
from pytest_mka.records.spend import Tokens

A, B, C = RUBRIC
NOTES = {"input/notes.txt": "one", "input/plan.txt": "p"}


@pytest.fixture
def stored(project):
    """An attempt costs $2."""
    project.task(files=NOTES)
    project.agent.usage = lambda seen: Tokens(input=250_000)
    project.agent.script = steps(shell("true"), finish())
    project.run("--mka-effort=medium")
    return project


def plan(project, *options, **models):
    result = project.run("--mka-dry-run", "--mka-effort=medium", *options, **models)
    assert (result.ret, project.requests) == (0, [])
    return [line.removeprefix("mka:").strip() for line in result.outlines if line[:4] == "mka:"]


def snapshot(folder):
    files = (p for p in folder.rglob("*") if not {".pytest_cache", "__pycache__"} & {*p.parts})
    return {p: p.is_file() and (p.read_bytes(), p.stat().st_mtime_ns) for p in files}


def test_a_first_run_has_no_estimate_and_a_dry_one_needs_no_key(project, monkeypatch):
    project.task()
    monkeypatch.delenv("GEMINI_API_KEY")
    lines = plan(project, "--mka-fail-under=overall=90")
    assert "warning: agent carbon: no key" in lines[0]
    assert lines[1:] == [
        "run carbon-medium: 1 new attempt to pay for, 3 criteria for luna to grade",
        "1 attempt: not attempted before (finance/beam)",
        "3 criteria: the work is new (finance/beam [a], finance/beam [b], finance/beam [c])",
        "estimate for the agent: none, as the store has no cost of an attempt by this model",
        "estimate for the grader: none, as the store has no cost of a grading by this model",
        "a dry run: no model was called, and nothing was changed",
    ]
    assert not project.store.exists() and not (project.path / "out.json").exists()


def test_each_change_of_an_option_is_named(stored):
    assert plan(stored)[1:3] == ["3 verdicts reused", "nothing to pay for"]
    for options, why in [
        (["--mka-effort=high", "--mka-run=carbon-medium"], "effort: medium to high"),
        (["--mka-effort=high"], "effort: medium to high, since the run carbon-medium"),
        (["--mka-max-turns=1", "--mka-timeout=2h"], "max turns: 250 to 1; timeout: 8 h to 2 h"),
        (["--mka-no-vision", "--mka-run=carbon-medium"], "the tool view_image was removed"),
        (["--mka-run=x"], "the same work is stored under another run's name, carbon-medium"),
        (["--mka-fresh"], "--mka-fresh"),
    ]:
        assert f"1 attempt: {why} (finance/beam)" in plan(stored, *options)
    assert "1 attempt: a new repeat (finance/beam r2)" in plan(stored, "--mka-repeat=2")
    assert "model: gemini:gemini-4-carbon to anthropic:" in plan(stored, model="fable")[1]
    for option, why in [
        ("--mka-grader-effort=high", "grader effort: medium to high"),
        ("--mka-grader=opus", "grader model: openai:gpt-6-luna to anthropic:claude-opus-5-5"),
        ("--mka-votes=3", "votes: 1 to 3"),
        ("--mka-regrade", "--mka-regrade"),
    ]:
        assert plan(stored, option)[1].startswith(f"3 criteria: {why} (finance/beam [a]")


def test_each_change_of_a_task_is_named(stored):
    stored.task(rubric=[A, B | {"text": "Other."}, C, C | {"id": "d", "text": "New."}])
    assert plan(stored)[1:4] == [
        "1 criterion: the criterion changed (finance/beam [b])",
        "1 criterion: not graded before (finance/beam [d])",
        "2 verdicts reused",
    ]
    folder = stored.task(prompt="Else.", files={"input/notes.txt": "two", "input/new.txt": ""})
    (folder / "input/plan.txt").unlink()
    assert plan(stored)[1] == (
        "1 attempt: the brief changed; input/new.txt was added; input/notes.txt changed; "
        "input/plan.txt was removed (finance/beam)"
    )


def test_the_estimate_is_from_earlier_attempts_less_what_is_paid_already(stored):
    stored.task("science/gel")
    stored.task("science/dye")
    assert "estimate for the agent: $4.00, from 1 earlier attempt" in plan(stored)
    assert "estimate for the grader: $0.0011, from 1 earlier conversation" in plan(stored)
    stored.run("--mka-effort=medium", "--mka-budget=1")
    lines = plan(stored)
    assert "1 attempt: unfinished (science/dye)" in lines
    assert "estimate for the agent: $3.00, from 1 earlier attempt" in lines


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_a_real_run_says_the_same_before_it_pays(stored, extra):
    stored.task(files={"input/notes.txt": "two"})
    stored.run("--mka-effort=medium", "-v", *extra).stdout.fnmatch_lines(
        ["mka:   1 attempt: input/notes.txt changed (finance/beam)", "*agent: $2.00*", "*PASSED*"]
    )


@pytest.mark.parametrize(
    "options",
    [["--mka-dry-run"], ["--mka-dry-run", "-n2"], ["--setup-plan"], ["--setup-plan", "-n2"]],
)
def test_a_dry_run_changes_nothing(stored, options):
    stored.task("science/gel")
    (stored.path / "out.json").unlink()
    before = snapshot(stored.path)
    result = stored.run("--mka-effort=medium", "--mka-fresh", "--mka-concurrency=2", *options)
    assert (result.ret, stored.requests) == (0, [])
    assert snapshot(stored.path) == before


def test_regrading_runs_no_agent_and_takes_only_the_selection(stored):
    stored.task("science/gel")
    stored.grader.script = grade(unmet="abc")
    result = stored.run("--mka-effort=medium", "--mka-regrade", "-m", "regression")
    result.assert_outcomes(failed=2, errors=2, deselected=2)
    result.stdout.fnmatch_lines(["*will end in an error: science/gel", "*regrade runs no agent*"])
    assert [seen.ids for seen in stored.requests] == [["b", "c"]]
    stored.run("--mka-effort=medium", "suite/finance").assert_outcomes(passed=1, failed=2)
    assert stored.requests == []


def test_a_regrade_that_fails_loses_no_verdict_and_goes_on_where_it_stopped(project):
    project.task()
    project.task("science/gel")
    project.run()
    project.grader.script = lambda s: Refuse(400) if "gel" in s.prompts[0] else grade("b")(s)
    project.run("--mka-regrade").assert_outcomes(passed=2, failed=1, errors=3)
    project.run().assert_outcomes(passed=5, failed=1)
    assert project.requests == []

    project.grader.script = grade("b")
    project.run("--mka-regrade").assert_outcomes(passed=4, failed=2)
    assert ["gel" in seen.prompts[0] for seen in project.requests] == [True]
    project.run("--mka-regrade")
    assert len(project.requests) == 2


def test_a_regrade_that_was_cut_short_neither_swallows_another_nor_pays_twice(project):
    project.task()
    project.task("science/gel")
    project.evaluate()
    project.grader.script = lambda s: Refuse(400) if "gel" in s.prompts[0] else grade()(s)
    project.evaluate(regrade=True)
    project.grader.script = grade()
    for select, paid in (("finance", 3), ("climb", 2), (None, 2)):
        project.evaluate(regrade=True, select=select)
        assert sum(len(seen.ids) for seen in project.requests) == paid
