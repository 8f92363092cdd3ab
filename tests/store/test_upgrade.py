"""A later release, with other prompts, tools and defaults, opens the first release's store."""

import json
import shutil
from dataclasses import replace

import pytest

from harness.project import write
from harness.scripts import Refuse, grade, shell
from pytest_mka import read_run
from pytest_mka.agents import builtin
from pytest_mka.cli import main
from pytest_mka.grading import grader, judging
from pytest_mka.loop.shell import SHELL
from pytest_mka.models import catalog, defaults

OLD = "dbd79104660756fd"
VOTES = {"carbon": "--mka-votes=3", "fable": "--mka-votes=1", "astra": "--mka-votes=1"}


@pytest.fixture
def upgrade(monkeypatch, tmp_path):
    def to(release):
        for module in (builtin, grader):
            (reworded := tmp_path / f"{release}-{module._SYSTEM.name}").write_text(
                f"{module._SYSTEM.read_text()}\nThis is release {release}."
            )
            monkeypatch.setattr(module, "_SYSTEM", reworded)
        monkeypatch.setitem(vars(SHELL), "description", f"Run a command, in release {release}.")
        monkeypatch.setattr(judging, "readers_version", lambda: f"readers {release}")
        monkeypatch.setattr(defaults, "RELEASED", (*defaults.RELEASED, defaults.CURRENT))
        for name, spec in catalog.ALIASES.items():
            monkeypatch.setitem(catalog.ALIASES, name, replace(spec, max_images=500 + release))
        limits = {(s.provider.name, s.id): defaults._limits(s) for s in catalog.ALIASES.values()}
        monkeypatch.setattr(defaults, "CURRENT", defaults.CURRENT._replace(limits=limits))

    return to


@pytest.fixture
def upgraded(first_suite, first_store, upgrade):
    shutil.copytree(first_store, first_suite.store)
    upgrade(2)
    return first_suite


def graded(project):
    return [seen.ids for seen in project.agent.requests if "record_verdicts" in seen.tools]


@pytest.mark.parametrize("model", VOTES)
def test_finished_work_stands_and_unfinished_work_resumes(upgraded, model):
    before = [v for v in upgraded.run_results(model)["verdicts"] if v["task"] == "finance/beam"]

    result = upgraded.run(VOTES[model], model=model)

    result.assert_outcomes(passed=5, xfailed=1)
    [resumed] = [seen for seen in upgraded.agent.requests if "finish" in seen.tools]
    assert (resumed.turn, "release 2" in json.dumps(resumed.body)) == (1, False)
    assert {name for ids in graded(upgraded) for name in ids} == {"bands"}
    after = upgraded.results["verdicts"][:5]
    assert [new | old for new, old in zip(after, before, strict=True)] == after
    assert [v["grader_version"] for v in after] == [OLD] * 4 + [None]
    assert upgraded.results["attempts"][0]["grader"]["cost_usd"] > 0
    result.stdout.fnmatch_lines(
        [
            "*0 new attempts to pay for, 1 to resume, 1 reused, 1 criterion for luna to grade",
            "This score mixes grader versions: 4 verdicts from dbd79104 (older), 1 verdict from*",
            "2 attempts were begun with an older agent prompt*",
        ]
    )


def test_every_report_says_that_the_score_mixes_versions(upgraded, capsys):
    upgraded.run("--mka-markdown=out.md", model="fable")
    assert main(["score", "fable"]) == main(["report", "fable", "--no-pages", "--out=site"]) == 0
    pages = "".join(page.read_text() for page in (upgraded.path / "site").rglob("*.html"))
    for shown in (capsys.readouterr().out, (upgraded.path / "out.md").read_text(), pages):
        assert "This score mixes grader versions" in shown
    assert pages.count("You grade one piece of professional work") >= 2


def test_running_one_task_keeps_all_that_the_first_release_had(upgraded):
    before = upgraded.run_results("fable")
    upgraded.run("suite/science", model="fable")
    after = upgraded.run_results("fable")
    assert after["criteria"] == {"judged": 6, "total": 6}
    for name, rows in (("verdicts", 5), ("attempts", 1), ("tasks", 2)):
        pairs = zip(after[name][:rows], before[name][:rows], strict=True)
        assert [new | old for new, old in pairs] == after[name][:rows]


def test_a_dry_run_leaves_the_first_releases_store_as_it_is(upgraded, first_store):
    upgraded.run("--mka-dry-run", model="fable").stdout.fnmatch_lines(["*1 to resume, 1 reused*"])
    assert contents(upgraded.store) == contents(first_store)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_what_the_user_changes_is_still_paid_for_and_named_alone(upgraded):
    upgraded.ini("mka_models = fable = fable context=900000")
    result = upgraded.run("suite/finance", model="fable")
    assert upgraded.attempt["reused"] is False
    result.stdout.fnmatch_lines(["mka:   1 attempt: context: 1000000 to 900000 (finance/beam)"])


def test_regrading_replaces_the_verdicts_and_keeps_the_old_ones(upgraded):
    stays = upgraded.run("suite/finance", model="fable")
    stays.stdout.fnmatch_lines(["4 verdicts are from an older grader version, dbd79104.*regrade*"])
    assert upgraded.requests == []

    upgraded.agent.script = grade(unmet=["rude"])
    result = upgraded.run("suite/finance", "--mka-regrade", model="fable")

    assert graded(upgraded) == [["span", "grade", "again", "rude"]] and len(upgraded.requests) == 1
    assert "grader version" not in result.stdout.str()
    votes = json.loads((upgraded.attempt_folder / "verdicts.json").read_text())["ballots"]
    assert [vote["met"] for vote in votes.values() if vote["criterion"] == "span"] == [False, True]

    task = upgraded.path / "suite/finance/beam/task.yaml"
    write(task.parent, {"task.yaml": task.read_text() + "  - {id: new, text: New., weight: 1}\n"})
    upgraded.run("suite/finance", model="fable")
    assert (graded(upgraded), upgraded.verdicts["span"]["met"]) == ([["new"]], True)
    assert read_run("fable").verdicts[0].met is True


def test_work_of_this_release_outlasts_the_next_two(project, upgrade):
    project.task()
    project.task("science/gel")
    work = project.agent.script
    project.agent.script = lambda seen: (
        work(seen) if "beam" in seen.prompts[0] else Refuse(400) if seen.turn else shell("true")
    )
    upgrade(2)
    project.run(model="fable")
    upgrade(3)
    project.agent.script = work

    project.run(model="fable").assert_outcomes(passed=6)

    assert [seen.turn for seen in project.agent.requests] == [1]
    assert len(project.grader.requests) == 1
    upgrade(4)
    project.run(model="fable").assert_outcomes(passed=6)
    assert project.requests == []


def test_a_providers_new_default_address_is_no_change(monkeypatch):
    native = {"gemini": "https://generativelanguage.googleapis.com"}
    monkeypatch.setattr(defaults, "CURRENT", defaults.CURRENT._replace(endpoints=native))
    then = catalog.resolve("carbon").identity | defaults.RELEASED[0].of("gemini", "gemini-4-carbon")
    assert then in defaults.in_every_release(then | {"endpoint": native["gemini"]})
    assert then not in defaults.in_every_release(then | {"endpoint": "https://example.test"})
