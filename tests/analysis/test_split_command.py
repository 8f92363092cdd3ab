from dataclasses import replace
from pathlib import Path

import pytest

from analysis.made_up import repeated, run, saved
from pytest_mka.analysis import derive_splits
from pytest_mka.analysis.split import apply_splits
from pytest_mka.common.errors import FileError
from pytest_mka.store.splits import read_splits
from pytest_mka.tasks.task import Criterion, Task

HERE = Path()
OUT = Path("splits.json")


def model(name, **patterns):
    rows = (repeated("t", c, p, -1 if c == "penalty" else 1) for c, p in patterns.items())
    return saved(run(name, *rows), HERE)


def panel():
    return [
        model("a", easy="yyy", usual="yny", hard="yyy", penalty="nnn"),
        model("b", easy="yyy", usual="nyy", hard="nny", penalty="nnn"),
    ]


@pytest.mark.parametrize(
    ("options", "regression"),
    [
        ([], {"easy", "usual", "penalty"}),
        (["--repeat-share=0.67"], {"easy", "usual", "penalty"}),
        (["--repeat-share=100%"], {"easy", "penalty"}),
        (["--model-share=1/2"], {"easy", "usual", "hard", "penalty"}),
    ],
)
def test_regression_is_what_enough_models_satisfy_often_enough(mka, options, regression):
    found = mka.json("split", *panel(), "--out", OUT, *options)

    assert (found["regression"], found["climb"]) == (len(regression), 4 - len(regression))
    assigned = read_splits(OUT).tasks["t"]
    assert {name for name in assigned if assigned[name].split == "regression"} == regression


@pytest.mark.parametrize("share", ["0", "1.5", "most", "1/0", "nan"])
def test_a_share_must_be_one(mka, share):
    assert "not a share" in mka.refusal("split", *panel(), "--out", OUT, "--model-share", share)


def test_one_changed_criterion_is_one_changed_line(mka):
    mka("split", *panel(), "--out", OUT)
    before = set(OUT.read_text().splitlines())

    changed = model("b", penalty="nnn", hard="yyy", usual="nyy", easy="yyy")
    mka("split", "a.json", changed, "--out", OUT)

    [line] = set(OUT.read_text().splitlines()) - before
    assert line.strip().startswith('"hard": {"split": "regression"')


def test_an_incomplete_panel_is_refused_with_its_gaps(mka):
    whole = model("a", x="yyy", y="yyy")
    gappy = model("b", x="y?y", y="yy")

    message = mka.refusal("split", whole, gappy, model("c", x="y"), "--out", OUT)

    assert "b: t, repeat 2: no verdict on x" in message
    assert "b: t, repeat 3: no verdict on y" in message
    assert "c: t, repeat 1: no verdict on y" in message
    assert not OUT.exists()


def test_a_panel_that_saw_two_wordings_or_part_of_a_rubric_is_refused(mka):
    tasks = [{"id": "t", "criteria": 3}]
    paths = [saved(run(n, repeated("t", "x", "yyy", digest=n), tasks=tasks), HERE) for n in "ab"]

    message = mka.refusal("split", *paths, "--out", OUT)

    assert "t: x was edited between the runs" in message
    assert "t: 2 criteria never selected" in message


def test_the_split_is_never_written_over_results(mka):
    assert "holds a run's results" in mka.refusal("split", *panel(), "--out", "a.json")


def test_the_file_overrides_the_rubric_until_a_criterion_is_edited():
    kept, edited, added = (Criterion(name, name, 1, split="climb") for name in "kea")
    seen = run("a", *(repeated("t", c.id, "yyy", digest=c.digest) for c in (kept, edited)))
    now = (replace(kept, weight=5), replace(edited, reference="12 m"), added)
    task = Task("t", Path("task.yaml"), "d", "Do it.", now)

    changed, stale = apply_splits(task, derive_splits([seen]))

    assert [c.split for c in changed.criteria] == ["regression", None, None]
    assert stale == ["e", "a"]
    new = replace(task, id="new")
    assert apply_splits(new, derive_splits([seen])) == (new, [])


def test_stored_runs_are_scored_under_a_later_split(mka):
    mka("split", *panel(), "--out", OUT)

    found = mka.json("score", model("c", easy="y", hard="n", added="y"), "--splits", OUT)

    assert found["wsr"] == {"regression": 1, "climb": 0, "overall": pytest.approx(2 / 3)}
    assert "stale" in mka.warnings


def test_a_report_is_written_under_a_later_split(mka, pytester):
    mka("split", *panel(), "--out", OUT)
    later = model("c", easy="y", hard="n", added="y")

    def page(*options):
        mka("report", later, "--out=r.html", "--no-pages", *options)
        return (pytester.path / "r.html").read_text()

    assert page().count("climb") < page("--splits", OUT).count("climb")
    assert "stale" in mka.warnings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such split file"),
        ("<<<<<<< HEAD", "cannot be read"),
        ('{"format": 2}', "Upgrade"),
        ('{"format": 1, "tasks": {"t": {"c": {"split": "hard"}}}}', "tasks.t.c.split"),
    ],
)
def test_a_damaged_split_file_is_explained(tmp_path, content, cause):
    if content:
        (tmp_path / OUT).write_text(content)

    with pytest.raises(FileError, match=cause):
        read_splits(tmp_path / OUT)
