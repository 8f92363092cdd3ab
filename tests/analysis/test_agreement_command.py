from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from analysis.made_up import repeated, run, saved, verdict
from pytest_mka.analysis import Label, agreement, grader_agreement
from pytest_mka.common.errors import MkaError
from pytest_mka.store.labels import read_labels

HERE = Path()
SAMPLE = Path(__file__).parents[3] / "shared/samples/agreement"
HEADER = "task,criterion,rater,met\n"

# Criterion, weight, the grader's verdict, and the answers of Ann, Bo and Cy.
WORKED = [
    ("a", 5, True, "yyy"),
    ("b", 5, True, "yyn"),
    ("c", 5, True, "nny"),
    ("d", 5, False, "nnn"),
    ("e", 1, False, "yy-"),
    ("f", 1, False, "n--"),
    ("g", 1, True, "yyy"),
    ("tie", 1, True, "yn-"),
    ("blank", 1, True, "---"),
    ("error", 1, None, "yyy"),
]


def labels(content, name="labels.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


@pytest.mark.skipif(not SAMPLE.exists(), reason="the shared samples are absent")
def test_the_published_sample(mka):
    found = mka.json("agreement", SAMPLE / "results.json", SAMPLE / "labels.csv")

    assert (round(found["agreement"], 4), round(found["kappa"], 4)) == (0.8962, 0.7777)
    assert found["kappa_interval"][0] < 0.7777 < found["kappa_interval"][1]


def test_three_raters_with_ties_and_blanks(mka):
    results = run("a", [verdict("t", c, met, w, reason=f"Saw {c}.") for c, w, met, _ in WORKED])
    rows = [
        f"t,{criterion},{rater},{answer.strip('-')}\n"
        for criterion, _, _, answers in WORKED
        for rater, answer in zip(("Ann", "Bo", "Cy"), answers, strict=True)
    ]
    arguments = saved(results, HERE), labels(HEADER + "".join(rows) + "t,typo,Ann,y\n")

    found = mka.json("agreement", *arguments)

    # Each side says yes to 4 of 7, so chance agrees on 25 of 49.
    assert (found["items"], found["agreement"]) == (7, pytest.approx(5 / 7))
    assert found["kappa"] == pytest.approx((35 - 25) / (49 - 25))
    assert +Counter(found["left_out"]) == {"ties": 1, "blank": 1, "unjudged": 1, "unknown": 1}
    assert (found["false_pass_rate"], found["false_fail_rate"]) == pytest.approx((1 / 3, 1 / 4))
    assert [
        (w["weight"], w["items"], w["kappa"], w["false_passes"], w["false_fails"])
        for w in found["by_weight"]
    ] == [(5, 4, 0.5, 1, 0), (1, 3, pytest.approx(0.4), 0, 1)]
    # Four unanimous items, two split 2 to 1, and the tie.
    assert found["among_raters"]["agreement"] == pytest.approx((4 + 2 / 3) / 7)
    assert found["among_raters"]["kappa"] == pytest.approx(1 - (1 / 3) / (2 * 4.5 * 2.5 / 49))
    out = mka("agreement", *arguments)
    assert "false pass, weight 5: t [c]\n    grader: met. Saw c.\n    Ann: not met." in out
    assert "not in the run: t [typo]" in out
    assert "needs 5 tasks" in out


def test_a_missed_fault_is_a_false_pass():
    found = agreement(run("a", verdict("t", "c", False, -3)), [Label("t", "c", "Ann", True)])

    assert (found.false_passes, found.false_pass_rate, found.false_fails) == (1, 1, 0)


def test_kappa_is_unknown_when_everyone_always_says_yes():
    found = agreement(run("a", verdict("t", "c", True)), [Label("t", "c", "Ann", True)])

    assert (found.agreement, found.kappa) == (1, None)


def test_labels_go_with_their_repeat():
    results = run("a", repeated("t", "c", "yn"))

    found = agreement(results, [Label("t", "c", "A", False, repeat=2), Label("t", "c", "A", True)])

    assert (found.items, found.agreement) == (2, 1)
    assert "taken to be of the first" in found.notes[0]


@pytest.mark.filterwarnings("ignore:.*read as cp1252")
@pytest.mark.parametrize(
    "content",
    [
        HEADER + "t,a,Zoë,yes\nt,b,Zoë,no\nt,c,Zoë,\n",
        "Task;Criterion;Rater;Met?\r\nt;a;Zoë;Y\r\nt;b;zoë;N\r\nt;c;Zoë;n/a\r\n".encode("cp1252"),
        "met\trater\ttask\tcriterion\nTRUE\tZoë\tt\ta\n0\t\tt\tb\n\t\tt\tc\n".encode("utf-16"),
        "\ufeffReview\n\nTask ID,Criterion ID,Reviewer,Met (Y/N)\nt, a ,Zoë, pass\n,,,\n"
        "t,b,Zoë,Fail.\nt,c\nTotal,,,1\n",
        "task,criterion,rater,met,repeat\nt,a,Zoë,1.0,１.0\nt,b,Zoë,not met,r1\nt,c,Zoë,?,\n",
    ],
)
def test_labels_are_read_as_people_save_them(mka, content):
    found = [(label.item, label.rater, label.met) for label in read_labels(labels(content))]

    assert found == [
        (("t", 1, name), "Zoë", met) for name, met in (("a", True), ("b", False), ("c", None))
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("task,criterion\nt,c\n", "no header row"),
        (HEADER + "t,c,Ann,partly\n", "row 2: 'partly' in `met` is not an answer"),
        (HEADER + ",c,Ann,y\n", "row 2: `task` is empty"),
        (HEADER + "t,c,Ann,y\nt,c,Bo,y\nt,c,,y\n", "row 4: the file has several raters"),
        (HEADER + "t,c,Ann,y\nt,c,Ann,n\n", "Ann gave t [c] both yes and no"),
        (HEADER + "t,c,Ann,\n", "1 left blank"),
        (HEADER + "other,c,Ann,y\n", "1 not in the run"),
        ("task,criterion,met,met\nt,c,y,n\n", "2 columns could be `met`"),
        ("task,criterion,met,repeat\nt,c,y,0\n", "'0' is not a repeat"),
    ],
)
def test_labels_that_cannot_be_trusted_are_refused(mka, content, cause):
    path = saved(run("a", verdict("t", "c", True)), HERE)

    assert cause in mka.refusal("agreement", path, labels(content))


def test_two_graders_are_compared_on_what_both_models_judged_of_the_same_work():
    def graded(name, met, seconds):
        return run(
            name,
            verdict("t", "same", True),
            verdict("t", "disputed", met, reason=f"So says {name}."),
            verdict("t", "checked", True, judge="check"),
            verdict("t", "edited", True, digest=name),
            verdict("redone", "c", True),
            attempts=[{"task": "redone", "turns": 3, "seconds": seconds}],
        )

    found = grader_agreement(graded("x", True, 10), graded("y", False, 11))

    assert (found.items, found.agreement) == (2, 0.5)
    assert (found.left_out["checks"], found.left_out["changed"]) == (1, 2)
    [row] = found.disagreements
    assert (row.reason, row.rater_notes) == ("So says x.", {"y": "So says y."})


def test_graders_of_different_agents_work_are_not_compared():
    runs = (run(name, verdict("t", "c", True), settings={"agent": {"id": name}}) for name in "ab")

    with pytest.raises(MkaError, match="different agents"):
        grader_agreement(*runs)


def rows_of(path):
    header, *rows = openpyxl.load_workbook(path)["Labels"].iter_rows()
    return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]


def sampled(mka, results, name, *options):
    mka("labels", saved(results, HERE), "--out", name, *options)
    return [(row["task"].value, row["criterion"].value) for row in rows_of(name)]


def suite(met):
    weights = [1] * 20 + [3] * 8 + [5]
    rows = [verdict(f"t{t}", f"{w}-{n}", met, w) for t in range(6) for n, w in enumerate(weights)]
    return run("a", rows, verdict("t0", "9-check", met, 9, judge="check"))


def test_the_sample_is_even_across_weights_seeded_and_blind_to_the_verdicts(mka):
    first = sampled(mka, suite(True), "1.xlsx", "--size=30")

    assert Counter(criterion[0] for _, criterion in first) == {"1": 12, "3": 12, "5": 6}
    assert sampled(mka, suite(False), "2.xlsx", "--size=30") == first
    assert sampled(mka, suite(True), "3.xlsx", "--size=30", "--seed=1") != first
    assert len({task for task, _ in sampled(mka, suite(True), "4.xlsx", "--attempts=2")}) == 2
    assert ("t0", "9-check") in sampled(mka, suite(True), "5.xlsx", "--with-checks")
    assert "Give reviewers those deliverables yourself" in mka.warnings


@pytest.mark.parametrize("words", ["=1+1", "#N/A", "007", "@x"])
def test_text_stays_text_in_the_workbook_and_comes_back(mka, words):
    results = run("a", verdict(words, words, True, text=words, reference="\x07\uffff"))

    sampled(mka, results, "out.xlsx")

    [row] = rows_of("out.xlsx")
    assert {(row[n].value, row[n].data_type) for n in ("task", "statement")} == {(words, "s")}
    assert [label.item for label in read_labels(Path("out.xlsx"))] == [(words, 1, words)]


def test_labels_do_not_count_once_the_criterion_is_edited(mka):
    sampled(mka, run("a", verdict("t", "c", True, digest="old")), "out.xlsx")
    [row] = rows_of("out.xlsx")
    row["met"].value = "yes"
    row["met"].parent.parent.save("out.xlsx")
    assert mka.json("agreement", "a.json", "out.xlsx")["agreement"] == 1

    saved(run("a", verdict("t", "c", True, digest="new")), HERE)

    assert "another submission or wording" in mka.refusal("agreement", "a.json", "out.xlsx")


def test_a_workbook_is_never_written_over(mka):
    sampled(mka, suite(True), "out.xlsx")

    assert "may hold a reviewer's work" in mka.refusal("labels", "a.json", "--out", "out.xlsx")


@pytest.mark.parametrize("folder", ["a/attempts/gone", "../elsewhere"])
def test_work_that_is_not_in_the_store_is_an_error(mka, folder):
    results = run("a", verdict("t", "c", True), attempts=[{"task": "t", "folder": folder}])

    assert "--store" in mka.refusal("labels", saved(results, HERE), "--out", "out.xlsx")
