import csv
import io
import json
from pathlib import Path

import pytest

from analysis.made_up import repeated, run, saved, scoring, verdict
from pytest_mka.analysis import reliability, score
from pytest_mka.cli import main

HERE = Path()


def overall(groups):
    return {group.name: group.estimates["overall"].value for group in groups}


def test_a_file_with_verdicts_alone_is_scored(mka):
    path = saved(scoring("other", [40, 50, 60, 70, 80]), HERE)

    assert mka.json("score", path)["wsr"] == {"overall": 0.6, "regression": None, "climb": None}
    assert "Overall WSR  60.0% (33.0 to 79.6)" in mka("score", path)


def test_stated_totals_are_not_trusted():
    results = run("a", verdict("t", "c", False), wsr={"overall": 1.0})

    assert score(results).wsr.overall == 0


def test_scores_are_broken_down_by_task_and_by_criterion(mka):
    results = run(
        "a",
        verdict("t0", "a", True, 3, tags=["visual"], target=[".xlsx", ".ods"]),
        verdict("t0", "b", False, 1, target=["answer"]),
        verdict("t1", "a", False, tags=["visual", "chart"]),
        verdict("t2", "a", True, target=["answer"]),
        verdict("errored", "a", True, tags=["visual"]),
        verdict("errored", "b", None),
        tasks=[
            {"id": "t0", "domain": "finance", "occupation": "Analyst"},
            {"id": "t1", "domain": "finance"},
        ],
        attempts=[{"task": "t1", "files": ["memo.PDF"]}],
    )

    by = score(results).by
    out = mka("score", saved(results, HERE))

    assert overall(by["domain"]) == {"finance": 0.375, None: 1}
    assert overall(by["occupation"]) == {"Analyst": 0.75, None: 0.5}
    assert overall(by["tag"]) == {"visual": 0.5, "chart": 0}
    assert overall(by["deliverable"]) == {"xlsx": 0.75, "pdf": 0, "answer": 1}
    assert "INCOMPLETE: 1 attempt has no score" in out
    assert "No interval: an interval needs 5 tasks, and this has 3 tasks." in out


def test_effort_is_a_mean_over_tasks_and_unknown_if_a_part_is():
    attempts = [
        {"task": "t0", "repeat": 1, "turns": 10, "seconds": 60, "cost_usd": 1},
        {"task": "t0", "repeat": 2, "turns": 30, "seconds": 180, "cost_usd": 1},
        {"task": "t1", "turns": 40, "seconds": 0},
    ]
    results = run("a", repeated("t0", "c", "yy"), verdict("t1", "c", True), attempts=attempts)

    effort = score(results).effort

    assert (effort.turns, effort.minutes, effort.cost_usd) == (30, 1, None)


def test_reliability_of_a_worked_example(mka):
    results = run(
        "a",
        repeated("t0", "steady", "yyy", 5),
        repeated("t0", "shaky", "yny", 5, reason="Misread the scale."),
        repeated("t1", "never", "nnn", 2),
        repeated("t1", "light", "nny", 1),
        repeated("t1", "penalty", "nnn", -1),
        repeated("once", "c", "y?", 5),
    )

    found = reliability(results)

    assert dict(found.weight) == {"always": 0.375, "sometimes": 0.375, "never": 0.25}
    assert dict(found.weight_5) == pytest.approx(
        {"criteria": 2, "in_every_repeat": 1 / 2, "in_one_repeat": 5 / 6}
    )
    spread = found.spread["overall"]
    assert spread.by_repeat == pytest.approx({1: 1 / 2, 2: 1 / 4, 3: 2 / 3})
    assert spread.between_repeats == pytest.approx(0.20972, abs=1e-5)
    assert spread.within_task == pytest.approx(((1 / 12 + 1 / 27) / 2) ** 0.5)
    assert [(row.criterion, row.satisfied) for row in found.unstable] == [
        ("shaky", 2),
        ("light", 1),
    ]
    assert found.unstable[0].reason_for_miss == "Misread the scale."
    assert "always 37.5%, sometimes 37.5%, never 25.0%" in mka("score", saved(results, HERE))


def test_one_attempt_says_nothing_of_reliability():
    assert reliability(scoring("a", [50, 60])) is None


@pytest.mark.parametrize("words", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " \n=1"])
def test_exported_text_is_no_formula(mka, words):
    path = saved(run("a", verdict(words, words, True, -2, text=words, reason=words)), HERE)

    [row] = csv.DictReader(io.StringIO(mka("score", path, "--csv")))

    assert {row[name] for name in ("task", "criterion", "text", "reason")} == {"'" + words}
    assert (row["weight"], row["met"], row["satisfied"]) == ("-2", "true", "false")


def test_the_export_goes_to_a_file_but_never_over_results(mka):
    path = saved(run("a", verdict("t", "c", None, reason='Größe, "x"')), HERE)

    mka("score", path, "--csv=out.csv")

    [row] = csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert (row["status"], row["met"], row["reason"]) == ("error", "", 'Größe, "x"')
    assert "holds a run's results" in mka.refusal("score", path, f"--csv={path}")


def test_text_cannot_steer_the_terminal(mka):
    rows = repeated("t\x1b[2J", "c\x1b[2J", "yn", text="\x1b[2J", tags=["\x1b[2J"])
    one, other = saved(run("\x1b[2J", rows), HERE, "one"), saved(run("b", rows[:1]), HERE)

    assert "\x1b" not in mka("score", one) + mka("compare", one, other) + mka("score", one, "--csv")


def test_a_terminal_without_unicode_gets_the_rest_spelled_out(tmp_path, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", terminal)

    assert main(["score", str(saved(scoring("Zoë", [50]), tmp_path))]) == 0
    assert terminal.buffer.getvalue().startswith(rb"Zo\xeb: 1 task")


def file_of(*verdicts, **more):
    return json.dumps({"format": 1, "run": "a", "verdicts": verdicts} | more)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "cannot be read"),
        ('{"format": 1, "run": "a", "verd', "cannot be read"),
        ("[]", "cannot be read"),
        ('{"format": 1, "run": "a"}', "verdicts: Field required"),
        (file_of(format=2), "Upgrade"),
        (file_of(), "no verdicts"),
        (file_of(verdict("t", "c", "no")), "verdicts.0.met"),
        (file_of(verdict("t", "c", True, float("nan"))), "verdicts.0.weight"),
        (file_of(verdict("t", "c", True), verdict("t", "c", False)), "t [c] has 2 verdicts"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(mka, content, cause):
    Path("bad.json").write_text(content)

    message = mka.refusal("score", "bad.json")

    assert message.startswith("mka: bad.json: ")
    assert cause in message


def stored(store):
    saved(scoring("carbon", [70]), store / "carbon", "results")
    saved(scoring("carbon", [60]), store / "carbon/by-grader", "chat-judge")


@pytest.mark.parametrize(
    ("argument", "wsr"),
    [
        ("carbon", 0.7),
        ("mka-results/carbon", 0.7),
        ("mka-results/carbon/results.json", 0.7),
        ("carbon@chat:judge", 0.6),
        ("mka-results/carbon@chat-judge", 0.6),
    ],
)
def test_the_ways_to_name_a_run(mka, argument, wsr):
    stored(Path("mka-results"))

    assert mka.json("score", argument)["wsr"]["overall"] == wsr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pytest.ini", "[pytest]\nmka_store = kept"),
        ("tox.ini", "[tox]\n[pytest]\nmka_store = kept"),
        ("setup.cfg", "[tool:pytest]\nmka_store = kept"),
        ("pytest.toml", "[pytest]\nmka_store = 'kept'"),
        ("pyproject.toml", "[tool.pytest]\nmka_store = 'kept'"),
        ("pyproject.toml", "[tool.pytest.ini_options]\nmka_store = 'kept'"),
    ],
)
def test_the_store_is_the_projects_own_from_any_subfolder(mka, monkeypatch, name, content):
    Path(name).write_text(content)
    stored(Path("kept"))
    Path("suite").mkdir()
    monkeypatch.chdir("suite")

    assert mka.json("score", "carbon")["wsr"]["overall"] == 0.7


def test_an_unknown_run_or_grader_gets_a_suggestion(mka):
    stored(Path("kept"))

    assert "--store" in mka.refusal("score", "carbon")
    assert "Did you mean 'carbon'?" in mka.refusal("score", "carbn", "--store=kept")
    assert "Use one of: chat-judge" in mka.refusal("score", "carbon@luna", "--store=kept")
