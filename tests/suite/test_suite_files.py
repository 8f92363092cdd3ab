"""The committed tasks, and the programs that build them."""

import ast
import json
import re
import subprocess
import sys
import zipfile

import openpyxl
import pymupdf
import pytest
import yaml
from PIL import Image
from recipes.covenant_model import case as covenant
from recipes.floor_plan_review import case as plan
from taskkit.building import build_task


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and path.name != "build.py"
    }


def readable_without_eyes(path):
    if path.suffix == ".pdf":
        with pymupdf.open(path) as pdf:
            return " ".join([str(pdf.metadata), *(page.get_text() for page in pdf)])
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            markup = " ".join(book.read(name).decode() for name in book.namelist())
        return re.sub(r"<[^>]*>", " ", markup)
    with Image.open(path) as image:
        return f"{image.info} {dict(image.getexif())}"


def words_of_inputs(task):
    texts = (f"{path.stem} {readable_without_eyes(path)}" for path in (task / "input").iterdir())
    return " ".join(texts).replace("_", " ").replace(",", "")


def quoted(facts, text):
    return [f for f in facts if re.search(rf"(?i)(?<![\w.]){re.escape(str(f))}(?!\.?\d)", text)]


@pytest.fixture(scope="module")
def rebuilt(task_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("seed-1")
    build_task(task_folder, 1, folder)
    return contents(folder)


def test_the_committed_task_is_what_seed_1_builds(task_folder, rebuilt):
    committed = contents(task_folder)
    assert committed.keys() == rebuilt.keys()
    # The bytes of the other files depend on the versions of fonts and libraries.
    for name in ("task.yaml", "expected.json", "reference/answer.md"):
        assert committed[name].decode() == rebuilt[name].decode()


def test_the_command_builds_the_same_bytes_again(suites, task_folder, rebuilt, tmp_path):
    subprocess.run([sys.executable, suites / "taskkit", task_folder, "--out", tmp_path], check=True)
    assert [name for name, data in contents(tmp_path).items() if data != rebuilt[name]] == []


def test_another_seed_changes_the_pictures_and_the_answers(task_folder, rebuilt, tmp_path):
    build_task(task_folder, 2, tmp_path)
    same = {name for name, data in contents(tmp_path).items() if data == rebuilt[name]}
    rules = {"input/code_extract.pdf", "input/facility_letter_extract.pdf"}
    assert same - rules == {"checks.py"}


def test_the_command_will_not_build_over_other_files(suites, task_folder, tmp_path):
    (tmp_path / "task.yaml").write_text("mine")
    command = [sys.executable, suites / "taskkit", task_folder, "--out", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "Name a new or empty folder" in result.stderr
    assert (tmp_path / "task.yaml").read_text() == "mine"


def test_checks_and_the_grader_each_decide_criteria_in_both_splits(task_folder):
    rubric = yaml.safe_load((task_folder / "task.yaml").read_bytes())["rubric"]
    assert len({(criterion["split"], "check" in criterion) for criterion in rubric}) == 4
    module = ast.parse((task_folder / "checks.py").read_bytes())
    functions = {node.name for node in module.body if isinstance(node, ast.FunctionDef)}
    public = {name for name in functions if not name.startswith("_")}
    assert {criterion["check"] for criterion in rubric if "check" in criterion} == public


def test_the_deciding_figures_of_the_loan_are_only_in_pictures(suites):
    case, text = covenant.invent(1), words_of_inputs(suites / "finance/covenant-model")
    period, quarter = case.september, case.quarters[-1]
    hidden = [quarter.operating_profit, quarter.cost_of_sales, abs(case.stock_adjustment)]
    hidden += [period.ebitda, period.debt.net, period.debt.revolver, f"{period.leverage:.2f}"]
    hidden += [period.lowest_cash, case.lowest_friday, "stock count", "escrow"]
    assert quoted(hidden, text) == []
    in_the_open = [case.june.debt.revolver, f"{period.limit:.2f}"]
    assert quoted(in_the_open, text) == in_the_open


def test_the_deciding_facts_of_the_plan_are_only_in_pictures(suites):
    design = plan.invent(1).design
    text = words_of_inputs(suites / "construction/floor-plan-review")
    hidden = [design.hall_length, design.hall_area, design.occupant_load, design.corridor_mm]
    hidden += [design.dead_end, f"Rev {design.revision}", "riser", "inwards", "Form BC1"]
    assert quoted([*hidden, *plan.FINAL_EXITS], text) == []
    assert quoted([plan.MINIMUM_CORRIDOR_MM], text)


def test_the_reference_formulas_give_the_expected_figures(suites, tmp_path):
    task = suites / "finance/covenant-model"
    reference = task / "reference/covenant_model.xlsx"
    # Saving through openpyxl drops the stored results, so LibreOffice has to work them out.
    openpyxl.load_workbook(reference).save(tmp_path / "model.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--convert-to", "xlsx", "--outdir", "out", "model.xlsx"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    stored, worked = (
        [cell.value for cell in openpyxl.load_workbook(path, data_only=True)["Covenants"]["D"]]
        for path in (reference, tmp_path / "out/model.xlsx")
    )
    assert worked == pytest.approx(stored)
    expected = json.loads((task / "expected.json").read_bytes())
    assert round(worked[13], 2) == expected["leverage"]["value"]
