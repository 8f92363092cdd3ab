"""The entry point. It is loaded in every project, so it imports little until there is work."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_mka import hookspecs
from pytest_mka.plugin import options
from pytest_mka.tasks import layout

if TYPE_CHECKING:
    from pytest_mka.grading.submission import Submission
    from pytest_mka.plugin.state import State


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.declare(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    """pytest imports the conftest.py beside each path that it is given, as by `task/*`."""
    paths = early_config.known_args_namespace.file_or_dir
    data = [path for path in paths if _is_data(early_config, path)]
    if data and len(data) == len(paths):
        raise pytest.UsageError(f"{data[0]} is a task's data or a store. Name the task's folder.")
    for path in data:
        paths.remove(path)
        args.remove(path)


def pytest_cmdline_main(config: pytest.Config) -> int | None:
    is_live = config.getoption("mka_doctor_live")
    if not (is_live or config.getoption("mka_doctor")):
        return None
    from pytest_mka.evaluation.doctor import doctor
    from pytest_mka.plugin.state import new_evaluation

    return doctor(new_evaluation(config).run, is_live=is_live)


def pytest_configure(config: pytest.Config) -> None:
    for marker in options.MARKERS:
        config.addinivalue_line("markers", marker)
    is_given = options.given(config.getoption) or options.given(config.getini)
    if is_given and not config.getoption("help"):
        _activate(config)


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path) -> bool | None:
    return layout.holds_data(collection_path) or None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_named = file_path.name in layout.TASK_FILES and parent.session.isinitpath(file_path)
    if not (is_named or layout.is_task_file(file_path)):
        return None
    from pytest_mka.plugin.collection import TaskModule

    _activate(parent.config)
    return TaskModule.from_parent(parent, path=file_path)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "mka_submission" in metafunc.fixturenames:
        from pytest_mka.plugin import own_tests

        own_tests.parametrize(metafunc, _activate(metafunc.config))


@pytest.fixture(scope="module")
def mka_submission(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator["Submission"]:
    """What the agent handed in for the task in this folder: the attempt that its rubric judges."""
    from pytest_mka.plugin import own_tests

    yield from own_tests.submission(request, tmp_path_factory.mktemp("mka"))


def main(arguments: list[str]) -> int:
    """For commands that promise the conftest's hooks and pytest's options."""
    return int(pytest.main(arguments))


def _is_data(config: pytest.Config, argument: str) -> bool:
    path = config.invocation_params.dir / argument.partition("::")[0]
    return any(map(layout.holds_data, (path, *path.parents)))


def _activate(config: pytest.Config) -> "State":
    from pytest_mka.plugin.wiring import wire_up

    return wire_up(config)
