import json

import pytest

from pytest_mka.cli import main


class Mka:
    """The `mka` command, in this process."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.warnings = ""

    def __call__(self, *arguments):
        status, out = self._run(arguments)
        assert status == 0, self.warnings
        return out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def refusal(self, *arguments):
        assert self._run(arguments) == (2, "")
        return self.warnings

    def _run(self, arguments):
        self._capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, self.warnings = self._capsys.readouterr()
        return status, out


@pytest.fixture
def mka(capsys, pytester):
    """pytester provides an empty current folder."""
    return Mka(capsys)
