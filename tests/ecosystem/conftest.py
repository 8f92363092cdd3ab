import pytest

from harness.command import Mka


@pytest.fixture
def mka(capsys, project, quick_start):
    return Mka(capsys)
