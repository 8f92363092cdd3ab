import json
from dataclasses import replace

import openpyxl
import pytest

from harness.project import write
from pytest_mka.common.errors import FileError
from pytest_mka.tasks.reader import read_task
from pytest_mka.tasks.task import Criterion

HEAD = "prompt: Do it.\nrubric:\n"
LINE = "  - text: Says so.\n    weight: 2\n"
CLEAN = (
    'text,reference,weight,split\nGives the café\'s cost.,"3.4, or so",2.5,climb\nIs short.,,1,\n'
)
EXPECTED = [("Gives the café's cost.", "3.4, or so", 2.5, "climb"), ("Is short.", None, 1, None)]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "finance/beam"


def read(folder, files):
    write(
        folder,
        {"task.yaml": "prompt: Do it."}
        | {n: c if isinstance(c, bytes) else c.encode() for n, c in files.items()},
    )
    return read_task(folder / "task.yaml")


def facts(task):
    return [(c.text, c.reference, c.weight, c.split) for c in task.criteria]


def test_defaults_come_from_the_folder_and_the_text(folder):
    task = read(folder, {"task.yaml": HEAD + LINE})
    assert (task.id, task.domain) == ("finance/beam", "finance")
    longer = read(folder, {"task.yaml": HEAD + LINE.replace("so", "more") + LINE})
    assert longer.criteria[1].id == task.criteria[0].id == "2049b0e0"


def test_yaml_values_stay_as_typed(folder):
    line = "  - {id: 007, text: no, reference: 1.10, weight: 5, tags: [on], target: XLSX}\n"
    [criterion] = read(folder, {"task.yaml": HEAD + line}).criteria
    assert criterion == Criterion("007", "no", 5, "1.10", tags=("on",), target=(".xlsx",))


def test_anchors_and_merges_work(folder):
    lines = "  - &base {id: a, text: A., weight: 2}\n  - {<<: *base, id: b}\n"
    first, second = read(folder, {"task.yaml": HEAD + lines}).criteria
    assert second == replace(first, id="b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "task.yaml: the task has no `prompt`"),
        ("prompt: x", "the task has no rubric"),
        ("promt: x", "line 1: .*Did you mean 'prompt'"),
        (HEAD + LINE + "prompt: again", "line 5: 'prompt' is already set on line 1"),
        (HEAD + LINE + LINE, "line 5: .* has the same text as line 3"),
        (HEAD + LINE.replace("2", "6"), "line 4: the weight is 6.*weight_scale: open"),
        (HEAD + LINE.replace("2", "high"), "line 4: 'high' is not a weight"),
        (HEAD + LINE.replace("2", ".nan"), "line 4: '.nan' is not a weight"),
        (HEAD + "  - text: x", "line 3: the criterion has no weight"),
        (HEAD + "  - just text", "line 3: a criterion must be `key: value`"),
        (HEAD + LINE + "    split: clim", "line 5: .*Did you mean 'climb'"),
        (HEAD + LINE + "    target: [anwser]", "line 5: 'anwser' is not a target"),
        (HEAD + LINE + "    reference: [1, 2]", "line 5: `reference` must be text"),
        (HEAD + "  - text: a: b", "line 3: not valid YAML.*quotes"),
        (HEAD + LINE + "---\nprompt: y", "line 6: a second YAML document"),
        (HEAD + LINE.replace("2", "-2") + "weight_scale: open", "every criterion is a penalty"),
        (HEAD + "  - *missing", "line 3: nothing above is named &missing"),
        ("prompt: x\nrubric: other.csv", "line 2: there is no file 'other.csv'"),
        pytest.param("prompt: " + "[" * 30, "nested more than 20 deep", id="deep"),
        pytest.param("prompt: " + "[" * 50_000, "nest", id="very deep"),
        pytest.param(
            "title: &a x\nprompt: [" + "*a, " * 10_001 + "]", "10,000 aliases", id="aliases"
        ),
        pytest.param(HEAD + LINE * 2_001, "more than 2,000 criteria", id="long"),
    ],
)
def test_a_bad_task_names_file_line_and_hint(folder, text, message):
    with pytest.raises(FileError, match=message) as error:
        read(folder, {"task.yaml": text})
    assert str(error.value).startswith(str(folder / "task.yaml"))


def test_a_sheet_under_another_name_is_offered_as_the_rubric(folder):
    files = {"task.yaml": "prompt: x", "Rubric v2.CSV": CLEAN, ".~lock.csv": ""}
    with pytest.raises(FileError, match=r"no rubric\. If it is in 'Rubric v2\.CSV', name that"):
        read(folder, files)
    assert facts(read(folder, {"task.yaml": "prompt: x\nrubric: Rubric v2.CSV"})) == EXPECTED


SEMICOLONS = """Description;Expected;Points;Split
Gives the café's cost.;3.4, or so;2,5;Climb
Is short.;;1;
"""


@pytest.mark.filterwarnings("ignore:.*read as cp1252")
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        "Rubric for the beam task,,,\n\n" + CLEAN.replace("\nIs", "\n,,,\n\nIs") + "Total,,3.5,\n",
        CLEAN + ",,3.5,\n",
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "No.,Notes, CRITERION ,Weight (1-5),Reference,split\n"
        '1,x,Gives the café\'s cost.,2.5,"3.4, or so",climb\n2,,Is short.,1\n',
    ],
)
def test_a_csv_rubric_reads_the_same_however_it_was_saved(folder, content):
    assert facts(read(folder, {"rubric.csv": content})) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "no header row"),
        (
            "Criterion,Description,Points\na,b,1\n",
            "row 1: the columns 'Criterion' and 'Description'",
        ),
        (CLEAN + "Section B,,,\n", "row 4: the criterion has no weight"),
        (CLEAN + ",,2,\n", "row 4: the criterion has no text"),
        (CLEAN + "Says a, b,x,1,climb\n", "row 4: this row has more cells"),
        (CLEAN + '"Open,,1,\nNext,,1,\n', "row 4: .*Close the quote"),
    ],
)
def test_no_row_is_dropped_silently(folder, content, message):
    with pytest.raises(FileError, match=rf"rubric\.csv.*{message}"):
        read(folder, {"rubric.csv": content})


def test_a_workbook_rubric_is_read_as_it_is_shown(folder):
    book = openpyxl.Workbook()
    book.active.append(["How to use this workbook"])
    sheet = book.create_sheet("Rubric")
    for row in [
        ["Beam task"],
        [],
        ["ID", "Criterion", "Expected", "Points"],
        [7, "Margin.", 0.125, 5.0],
        [1.1, "Ratio.", 3.4, "2"],
        [None, "Total", None, "=SUM(D4:D5)"],
    ]:
        sheet.append(row)
    for address, shown_as in {"A4": "000", "C4": "0.0%", "A5": "0.00"}.items():
        sheet[address].number_format = shown_as
    folder.mkdir(parents=True)
    book.save(folder / "rubric.xlsx")
    criteria = read(folder, {}).criteria
    assert [(c.id, c.reference, c.weight) for c in criteria] == [
        ("007", "12.5%", 5),
        ("1.10", "3.4", 2),
    ]

    sheet["D5"] = "heavy"
    book.save(folder / "rubric.xlsx")
    with pytest.raises(FileError, match="sheet 'Rubric' row 5: 'heavy' is not a weight"):
        read(folder, {})
    with pytest.raises(FileError, match="not a readable workbook"):
        read(folder, {"rubric.xlsx": b"PK"})


def test_two_rubrics_are_ambiguous(folder):
    with pytest.raises(FileError, match=r"line 2: there is a rubric here and in rubric\.csv"):
        read(folder, {"task.yaml": HEAD + LINE, "rubric.csv": CLEAN})


ENTRY = {"description": "Ranks.", "criterion_weight": 3, "weight": "9"}


def read_public(folder, rubrics, **metadata):
    files = {"metadata.json": json.dumps({"Prompt": "Do it.", **metadata})}
    write(folder, files | ({"rubrics.json": rubrics} if rubrics else {}))
    return read_task(folder / "metadata.json")


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("Spreadsheets (.xlsx, .xls, .xlsm, .ods)", (".xlsx", ".xls", ".xlsm", ".ods")),
        ("JSON/YAML (.json, .yaml, .yml)", (".json", ".yaml", ".yml")),
        ("Final Answer Only (No Files)", ("answer",)),
        ("All output (modified files and final message in console)", ()),
    ],
)
def test_the_public_layout_keeps_targets_tags_and_dependencies(folder, typed, target):
    more = {"grading_target": typed, "criterion_tags": ["Style"], "dependencies": [2]}
    task = read_public(
        folder, json.dumps({"criterion 1": ENTRY | more}), Vertical="Law and Government"
    )
    assert (task.id, task.domain) == ("beam", "law_government")
    assert task.criteria == (
        Criterion("criterion 1", "Ranks.", 3, tags=("Style",), target=target, dependencies=("2",)),
    )


@pytest.mark.parametrize(
    ("rubrics", "metadata", "message"),
    [
        (None, {}, "rubrics.json: the file is missing"),
        ('{\n"criterion 1": ', {}, "rubrics.json, line 2: not valid JSON"),
        ('{"c": {"description": "x"}}', {}, "'c': the criterion has no `criterion_weight`"),
        ('{"c": {}, "c": {}}', {}, "the key 'c' is there twice"),
        (json.dumps({"c": ENTRY}), {"Input_files": "map.png"}, "'map.png', which input/ lacks"),
    ],
)
def test_a_bad_public_task_names_file_and_hint(folder, rubrics, metadata, message):
    with pytest.raises(FileError, match=message):
        read_public(folder, rubrics, **metadata)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("    reference: Invoice #12", "line 5: YAML would drop '#12' from `reference`"),
        ("    reference: #FF0000", "line 5: YAML would drop '#FF0000'"),
        ("    reference: != 5", "line 5: YAML would drop '!='"),
        ("    reference: >5\n", "line 5: YAML would drop '>5'"),
        ("\tsplit: climb", "line 5: .*a tab indents"),
        ("    split:\xa0climb\n    id: a", "line 5: .*no-break space"),
        ("```", "line 5: .*Markdown fence"),
        ("    reference: é\x1b", r"line 5: .*control character '\\x1b'"),
    ],
)
def test_text_that_yaml_would_misread_is_refused(folder, line, message):
    with pytest.raises(FileError, match=message):
        read(folder, {"task.yaml": HEAD + LINE + line})


def test_comments_stay_comments_and_quotes_keep_all(folder):
    lines = "  - text: ' Says so.'\n    weight: 2 #low\n    reference: C#7 # a chord\n"
    [criterion] = read(folder, {"task.yaml": HEAD + lines}).criteria
    assert criterion == Criterion("2049b0e0", " Says so.", 2, "C#7")


THREE = "text,weight\nA thing.,2\nB thing.,2\nC thing.,3E+00\n"
OPEN = {"task.yaml": "prompt: Do it.\nweight_scale: open"}


@pytest.mark.parametrize(
    "last", ["Total possible points,7", "Maximum score:,7", "Section B subtotal,5", "TOTAL,70"]
)
def test_a_total_never_becomes_a_criterion(folder, last):
    task = read(folder, OPEN | {"rubric.csv": THREE + last})
    assert [c.weight for c in task.criteria] == [2, 2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (THREE + "Total,4", "row 5: this could be a total or a criterion"),
        (THREE + "Altogether,7", "row 5: this could be a total or a criterion"),
        ("Gives the cost.,2\n" + THREE, "row 1: this looks like a criterion.*header is at row 2"),
        ("text,weight,Refrence\nA.,1,2 m", "row 1: .*'Refrence'.*Did you mean 'reference'"),
    ],
)
def test_an_ambiguous_table_is_refused(folder, content, message):
    with pytest.raises(FileError, match=message):
        read(folder, OPEN | {"rubric.csv": content})


def test_a_tolerance_column_reaches_the_grader(folder):
    table = "Version,2\nCriterion,Points,Correct answer,Tolerance\nTotal,3,3.42,0.02\n"
    assert facts(read(folder, {"rubric.csv": table})) == [
        ("Total", "3.42 (tolerance: 0.02)", 3, None)
    ]


def test_a_merged_cell_speaks_for_each_of_its_rows(folder):
    book = openpyxl.Workbook()
    for row in [["text", "weight", "split"], ["A.", 1, "climb"], ["B.", 2], [], ["C.", 3]]:
        book.active.append(row)
    book.active.merge_cells("C2:C4")
    folder.mkdir(parents=True)
    book.save(folder / "rubric.xlsx")
    assert [c.split for c in read(folder, {}).criteria] == ["climb", "climb", None]
