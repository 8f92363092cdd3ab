"""Declare the options to pytest, and read them back. Each is also an ini setting."""

from collections.abc import Callable

import pytest

from pytest_mka.evaluation.options import OPTIONS

MARKERS = (
    "regression: a criterion of the regression split",
    "climb: a criterion of the climb split",
    "domain(name): the domain of a criterion's task",
    "mka_check: a criterion that a function in checks.py decides",
    "mka_planted: under --mka-agent=flawed, a criterion that this twin must fail",
)


def declare(parser: pytest.Parser) -> None:
    group = parser.getgroup("mka", "rubric-graded agent evaluation (pytest-mka)")
    for option in OPTIONS.values():
        flag, about = f"--mka-{option.name}", option.about
        if option.metavar is None:
            group.addoption(flag, action="store_true", default=None, help=about)
            parser.addini(option.ini, f"As {flag}", type="bool", default=None)
        elif option.repeatable:
            group.addoption(flag, action="append", metavar=option.metavar, help=about)
            parser.addini(option.ini, f"As {flag}", type="args", default=None)
        else:
            group.addoption(flag, metavar=option.metavar, help=about)
            parser.addini(option.ini, f"As {flag}", type=str | int | float, default=None)
    group.addoption("--mka-doctor", action="store_true", help="Check the set-up, and exit")
    group.addoption(
        "--mka-doctor-live", action="store_true", help="Also pay a few cents to try each model"
    )
    parser.addini("mka_models", "Lines of NAME = PROVIDER:ID KEY=VALUE ...", type="linelist")


def given(lookup: Callable[[str], object]) -> dict[str, object]:
    """By keyword, from `config.getoption` or `config.getini`."""
    values = {option.keyword: lookup(option.ini) for option in OPTIONS.values()}
    return {keyword: value for keyword, value in values.items() if value is not None}
