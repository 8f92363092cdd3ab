import sys
from pathlib import Path

import pytest

SUITES = Path(__file__).parents[2] / "task_suites"
sys.path.insert(0, str(SUITES))


@pytest.fixture(scope="session")
def suites():
    return SUITES


@pytest.fixture(
    scope="session",
    params=sorted(program.parent for program in SUITES.glob("*/*/build.py")),
    ids=lambda folder: folder.name,
)
def task_folder(request):
    return request.param
