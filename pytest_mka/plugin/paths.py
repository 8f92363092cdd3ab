"""Keep pytest out of what models wrote, and let it reach every task."""

import os
import warnings
from collections.abc import Generator
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path

import pytest

from pytest_mka.tasks import layout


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


@pytest.hookimpl(wrapper=True)
def pytest_ignore_collect(
    collection_path: Path, config: pytest.Config
) -> Generator[None, bool | None, bool | None]:
    patterns = config.getini("norecursedirs")
    lifted = _hiding_tasks(
        collection_path, patterns, is_active=config.pluginmanager.has_plugin("mka-state")
    )
    # pytest's own hook then still obeys --ignore and collect_ignore.
    patterns[:] = [name for name in patterns if name not in lifted]
    try:
        is_ignored = yield
    finally:
        patterns += lifted
    return _holds_data(config, collection_path) or is_ignored


def _is_data(config: pytest.Config, argument: str) -> bool:
    path = config.invocation_params.dir / argument.partition("::")[0]
    return any(_holds_data(config, folder) for folder in (path, *path.parents))


def _holds_data(config: pytest.Config, folder: Path) -> bool:
    """The folder of submissions is data too, unless the project lies in it."""
    if str(folder) == _submissions(config):
        return not config.rootpath.is_relative_to(folder)
    return layout.holds_data(folder)


def _hiding_tasks(folder: Path, patterns: list[str], *, is_active: bool) -> list[str]:
    """Those of pytest's default patterns, such as `build`, that keep it from tasks in this folder.
    Until the project is known to have tasks, a large folder is not searched to its depths."""
    is_default = {"*.egg", "CVS", "_darcs", "{arch}"} <= set(patterns)
    matching = [pattern for pattern in patterns if is_default and fnmatch(folder.name, pattern)]
    if not matching or not os.path.isdir(folder):  # noqa: PTH112
        return []
    is_deep = is_active and folder.name in ("build", "dist")
    if not any(map(layout.task_file_in, chain([folder], folder.glob("**/" if is_deep else "*/")))):
        return []
    if folder.name.startswith("."):
        warnings.warn(
            pytest.PytestCollectionWarning(f"{folder} holds tasks, and is hidden."), stacklevel=1
        )
        return []
    return matching


def _submissions(config: pytest.Config) -> str | None:
    """The folder of --mka-submissions, whose files a model wrote. It works before configuration."""
    options = (
        config.option if hasattr(config.option, "mka_submissions") else config.known_args_namespace
    )
    if typed := getattr(options, "mka_submissions", None):
        return os.path.normpath(config.invocation_params.dir / Path(typed).expanduser())
    if (named := config.getini("mka_submissions")) and config.inipath:
        return os.path.normpath(config.inipath.parent / Path(str(named)).expanduser())
    return None
