import json
from pathlib import Path

import pytest
import yaml

from harness.project import write

FOLDER = Path("suite/finance/beam")
FILES = {"input/plan.png": b"picture", "reference/answer.md": "12 m"}
GOOD = {"text": "Gives the span.", "reference": "12.5 m, within 0.1", "weight": 2}


@pytest.fixture
def lint(mka):
    def run(*rubric, prompt="Size the beam in plan.png.", files=FILES, **keys):
        task = {"prompt": prompt, "rubric": [{"weight": 1} | c for c in rubric or [GOOD]], **keys}
        write(FOLDER, {"task.yaml": yaml.safe_dump(task, sort_keys=False)} | files)
        result = mka("lint", "suite", "--json")
        findings = json.loads(result.out)["findings"]
        assert result.status == bool(findings)
        assert all(finding["cause"] and finding["cure"] for finding in findings)
        return findings

    return run


def rules(findings):
    return [finding["rule"] for finding in findings]


@pytest.mark.parametrize(
    ("text", "reference", "rule"),
    [
        ("States Q3 net leverage.", "", "no-reference"),
        ("Slide 3 has the correct gain.", "", "no-reference"),
        ("Gives the span.", "TBD", "no-reference"),
        ("States that the beam fails.", "", None),
        ("Recommends Supplier B.", "", None),
        ("The chart has a title.", "", None),
        ("Gives the leverage.", "3.42x", "no-tolerance"),
        ("Gives the cost.", "$1,250", "no-tolerance"),
        ("Gives the area.", "21 m²", "no-tolerance"),
        ("Gives the area.", "21 square metres", "no-tolerance"),
        ("Gives the volume.", "40 litres", "no-tolerance"),
        ("Counts the tiles.", "21 square tiles", None),
        ("States the margin as 12.5%.", "", "no-tolerance"),
        ("Gives the leverage.", "3.42x ± 0.02", None),
        ("Gives the cost.", "1,200 to 1,300", None),
        ("Counts the doors.", "7", None),
        ("Gives the date.", "2026-03-14", None),
        ("Names the study.", "The 2019 survey", None),
        ("Cites the clause.", "Clause 4.8", None),
        ("The span matches plan.png.", "", "needs-input"),
        ("Totals agree with the attached spreadsheet.", "", "needs-input"),
        ("Gives the span.", "As shown in plan.png", "needs-input"),
        ("The span matches plan.png.", "12 m, exact", None),
        ("Cites plan.png in the notes.", "", None),
        ("Does not mention price.", "", "empty-passes"),
        ("The report contains no typos.", "", "empty-passes"),
        ("Has a chart and uses no pie.", "", None),
        ("States that there is no default.", "", None),
    ],
)
def test_wording(lint, text, reference, rule):
    assert rules(lint({"text": text, "reference": reference})) == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("text", "needs_input"),
    [
        ("Every part in 'Parts List (2).xlsx' is quoted once, in column 2.", True),
        ('For each depot, week 1 equals tab "P4" of parts_list_(2).xlsx.', True),
        ("Uses only rates from the 'Parts List' file (none from elsewhere).", True),
        ("Names no ruling that is absent from the 12 in Exhibit C.", True),
        ("The count matches the reference.", True),
        ("Names a fault from Parts List (2).xlsx (e.g., a cracked housing).", False),
        ("Each page has a footer noting that rates come from Exhibit C.", False),
        ("Each aim has a measure (e.g., from Parts List (2).xlsx).", False),
        ("All sheets have a parts list.", False),
    ],
)
def test_inputs_as_real_rubrics_name_them(lint, text, needs_input):
    files = FILES | {"input/Parts List (2).xlsx": b"x", "input/Exhibit C - Rulings.pdf": b"x"}
    assert ("needs-input" in rules(lint({"text": text}, files=files))) == needs_input


def test_an_input_that_the_grader_is_shown_may_be_relied_on(lint):
    rubric = [{"text": f"The span matches {name}."} for name in ("plan.png", "site.png")]
    [finding] = lint(*rubric, files=FILES | {"input/site.png": b"x"}, grader_inputs=["plan.png"])
    assert "site.png" in finding["cause"] and "grader_inputs" in finding["cure"]


def test_a_prohibition_may_be_a_penalty(lint):
    assert lint(GOOD, {"text": "Has no title.", "weight": -2}, weight_scale="open") == []


def test_duplicates(lint, mka):
    [finding] = lint(GOOD, GOOD | {"text": "gives the  span"})
    assert (finding["rule"], finding["place"]) == ("duplicate", "line 6")
    assert "line 3" in finding["cause"]
    assert lint(GOOD, GOOD | {"id": "again", "target": ["answer"]}, id="same") == []
    write(Path("suite/other"), FILES | {"task.yaml": (FOLDER / "task.yaml").read_text()})
    assert "has the id 'same' too" in mka("lint", "suite").out


@pytest.mark.parametrize(
    ("prompt", "reference", "found"),
    [
        ("It should come to 1250.5 mm.", "1,250.5 mm, within 1", ["leaked-answer"]),
        ("Grade S355 is the one.", "Grade S355", ["leaked-answer"]),
        ("Choose grade S275 or grade S355.", "Grade S355", []),
        ("Check 4 beams of 112.5 kg.", "12.5 m, within 0.1", []),
        ("Read loads.xlsx.", "Long", ["missing-input"]),
        ("Write up input/loads.csv.", "Long", ["missing-input"]),
        ("Use plan.png, and put the sums in loads.xlsx.", "Long", []),
    ],
)
def test_the_brief(lint, prompt, reference, found):
    assert rules(lint(GOOD | {"reference": reference}, prompt=prompt)) == found


def test_missing_files(lint, mka):
    assert rules(lint(prompt="See the attached.", files={})) == ["missing-input", "no-deliverable"]
    assert mka("lint", "suite", "--ignore=missing-input", "--ignore=no-deliverable").status == 0
    pointer = {"input/plan.png": "version https://git-lfs.github.com/spec/v1"}
    [finding] = lint(files=FILES | pointer)
    assert (finding["rule"], finding["file"]) == ("missing-input", f"{FOLDER}/input/plan.png")


def test_checks_are_parsed_and_never_run(lint):
    rubric = [{"text": f"Has {name}.", "check": name} for name in ("span", "made", "lent", "spam")]
    assert rules(lint(*rubric)) == ["missing-check"] * 4
    source = "open('ran', 'w')\nfrom .helpers import lent\nmade = lent\ndef span(s):\n  spam = 1\n"
    [finding] = lint(*rubric, files={"checks.py": source})
    assert (finding["rule"], finding["cure"]) == ("missing-check", "Did you mean 'span'?")
    assert not Path("ran").exists()
    [finding] = lint(*rubric, files={"checks.py": "\ndef span(:"})
    assert (finding["file"], finding["place"]) == (f"{FOLDER}/checks.py", "line 2")


def test_every_wrong_row_of_a_rubric_is_listed_at_once(mka):
    rows = "A.,1,Regresion\nB.,,climb\nC.,1,climb\nD.,High,climb\nC.,1,climb\n"
    write(Path("suite/a"), {"task.yaml": "prompt: Go.", "rubric.csv": f"text,weight,split\n{rows}"})
    places = [line.partition(": ")[0] for line in mka("lint", "suite").out.splitlines()[:-1]]
    assert places == [f"suite/a/rubric.csv, row {number}" for number in (2, 3, 5, 6)]


def test_an_invalid_task_does_not_hide_the_others(lint, mka):
    [finding] = lint(GOOD | {"split": "clim"})
    assert (finding["rule"], finding["place"]) == ("invalid", "line 6")
    entry = {"description": "Gives the area.", "justification": "3.5", "criterion_weight": 1}
    public = {"metadata.json": '{"Prompt": "Go."}', "rubrics.json": json.dumps({"c 1": entry})}
    table = {"task.yaml": "prompt: Go.", "rubric.csv": "Title\ntext,weight\nNever rude.,1"}
    write(Path("suite/public"), public)
    write(Path("suite/table"), FILES | table)
    lines = mka("lint", "suite").out.splitlines()
    assert [line.partition(": ")[0] for line in lines[4:]] == [
        f"{FOLDER}/task.yaml, line 6",
        "suite/public/rubrics.json, 'c 1'",
        "suite/table/rubric.csv, row 3",
        "3 findings in 3 tasks.",
    ]


def test_no_task_is_not_a_pass(mka):
    assert [mka("lint", name).status for name in (".", "absent")] == [2, 2]


def test_several_folders_may_overlap(lint, mka):
    lint()
    assert mka("lint", "suite", str(FOLDER.absolute())).out == "0 findings in 1 task.\n"
