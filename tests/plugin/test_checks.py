import io
import textwrap

import openpyxl
import pytest

from harness.project import RUBRIC

A, B, C = RUBRIC


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Sums"
    book.active.append([2, "=A1*21", "text", "=1/0", "=_xlfn.NOSUCHFUNCTION(A1)"])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def outcomes(project, **bodies):
    """Run each body as a check on one reference, and return the verdicts."""
    source = "".join(
        f"def {name}(submission):\n{textwrap.indent(body, '    ')}\n"
        for name, body in bodies.items()
    )
    files = {
        "checks.py": source,
        "reference/answer.md": "It is 42.\n",
        "reference/deep/Model.xlsx": workbook(),
        "reference/broken.docx": b"PK\3\4",
        "reference/data.json": '{"bands": [3, 5]}',
        "reference/more.json": "{",
    }
    project.task(
        rubric=[{"id": n, "text": n, "weight": 1, "check": n} for n in bodies], files=files
    )
    project.run("--mka-agent=reference")
    assert project.grader.requests == []
    return project.verdicts


def test_the_api_reads_answer_files_text_cells_and_pages(project):
    verdicts = outcomes(
        project,
        answer="assert submission.answer == 'It is 42.\\n'",
        files="assert len(submission.files) == 4",
        value="assert submission.file('model.xlsx').cell('Sums', '$b$1').number == 42",
        formula="assert submission.file('*.xlsx').cell('sums', 'B1').formula == '=A1*21'",
        typed="assert submission.file('*.xlsx').cells('Sums')['A1'].formula is None",
        error="assert submission.file('*.xlsx').cell('Sums', 'D1').value == '#DIV/0!'",
        pages="assert submission.file('*.xlsx').page_count == 1",
        text="assert submission.file('data.json').text == '{\"bands\": [3, 5]}'",
        json="assert submission.file('data.json').json('bands', 1) == 5",
    )
    assert {
        name: verdict["reason"] for name, verdict in verdicts.items() if not verdict["met"]
    } == {}


def test_what_is_wrong_missing_or_corrupt_is_not_met(project):
    cases = {
        "wrong": ("assert len(submission.answer) == 3", "assert 10 == 3"),
        "file": ("submission.file('*.pptx')", "no file like '*.pptx'"),
        "two": ("submission.file('*.json')", "more than one file"),
        "sheet": ("submission.file('*.xlsx').cell('Other', 'A1')", "no sheet 'Other'"),
        "cell": ("submission.file('*.xlsx').cell('Sums', 'Z9')", "nothing in Sums!Z9"),
        "number": ("submission.file('*.xlsx').cell('Sums', 'C1').number", "'text', not a number"),
        "corrupt": ("submission.file('broken.docx').text", "broken.docx"),
        "key": ("submission.file('data.json').json('bands', 'x')", "nothing at ['bands', 'x']"),
        "syntax": ("submission.file('more.json').json()", "not valid JSON"),
    }
    verdicts = outcomes(project, **{name: body for name, (body, _) in cases.items()})
    for name, (_, reason) in cases.items():
        assert verdicts[name]["met"] is False
        assert reason in verdicts[name]["reason"]


def test_a_message_is_the_whole_reason(project):
    verdicts = outcomes(project, told="assert len(submission.answer) == 3, 'it is too long'")
    assert verdicts["told"]["reason"] == "it is too long"


def test_a_bug_in_a_check_is_an_error_and_never_a_verdict(project):
    verdicts = outcomes(
        project,
        crashes="1 / 0",
        returns="return False",
        exits="raise SystemExit(0)",
        address="submission.file('*.xlsx').cell('Sums', '4B')",
    )
    assert {verdict["status"] for verdict in verdicts.values()} == {"error"}
    assert "checks.py, line 2: ZeroDivisionError" in verdicts["crashes"]["reason"]
    assert "Use `assert`" in verdicts["returns"]["reason"]


def test_without_a_grader_only_checks_decide_and_the_score_is_partial(project):
    project.task(rubric=[A | {"check": "ok"}, B, C], files={"checks.py": "def ok(s): assert s"})
    result = project.run("-rs", grader="none")
    result.assert_outcomes(passed=1, skipped=2)
    result.stdout.fnmatch_lines(
        ["*no check, and --mka-grader=none", "*1 of 3 criteria judged (2 skipped)."]
    )
    assert project.results["wsr"] == {"overall": 1, "climb": 1, "regression": None}


def test_no_agent_is_paid_when_nothing_could_judge_it(project):
    project.task()
    project.run(grader="none").assert_outcomes(skipped=3)
    assert project.agent.requests == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "*task.yaml, line 3: checks.py has no function 'span'. Write it there*"),
        ("def spam(s): ...", "*Did you mean 'spam'?"),
        ("\ndef span(s:", "*checks.py, line 2: SyntaxError*"),
        ("import no_such_module", "*checks.py, line 1: ModuleNotFoundError*"),
        ("def span(): ...", "*span must take one argument*"),
        ("async def span(s): assert False", "*span would never run*"),
    ],
)
def test_a_broken_checks_file_is_a_collection_error(project, source, message):
    project.task(rubric=[A | {"check": "span"}], files={"checks.py": source} if source else {})
    result = project.run()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines([message])
