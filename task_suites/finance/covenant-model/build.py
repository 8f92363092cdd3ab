"""Build the covenant task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from recipes.covenant_model import accounts, letters, reference, rubric, twins, workbook
from recipes.covenant_model.case import invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    accounts.write_accounts(case, random, inputs / "management_accounts_q3.pdf")
    accounts.write_cash_chart(case, inputs / "treasury_chart.png")
    letters.write_facility_letter(case, inputs / "facility_letter_extract.pdf")
    letters.write_request(case, random, inputs / "amendment_request.jpg")
    letters.write_flash_report(case, inputs / "flash_report_q3.pdf")
    workbook.write_model(case, inputs / "covenant_model.xlsx")
    reference.write(case, solution)
    twins.write_twins(case, folder)
    rubric.task(case).write(folder)
