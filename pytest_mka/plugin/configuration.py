"""Turn options into settings."""

from pathlib import Path

import pytest

from pytest_mka.analysis.gates import Gate
from pytest_mka.common.errors import SettingsError
from pytest_mka.evaluation import config as parse
from pytest_mka.evaluation.config import Settings
from pytest_mka.plugin.casting import Resolver
from pytest_mka.plugin.option_values import OptionValues
from pytest_mka.store.lookup import read_results
from pytest_mka.store.run import valid_run_name
from pytest_mka.store.splits import read_splits


def read_settings(config: pytest.Config, invocation: str) -> Settings:
    options = OptionValues(config)
    resolver = Resolver(config, options)
    agent = resolver.agent(invocation)
    named = options.optional("run", valid_run_name)
    rerun = [f"--mka-run={agent.run}"] if agent.is_own and not named else []
    settings = Settings(
        run=named or agent.run,
        agent=agent.name,
        model=agent.model,
        outsider=agent.outsider,
        tools=resolver.tools(),
        web=options.flag("web"),
        grader=resolver.grader(),
        vision=not options.flag("no-vision"),
        max_turns=options.value("max-turns", parse.parse_count),
        timeout=options.value("timeout", parse.parse_seconds),
        retry_for=options.value("retry-for", parse.parse_seconds),
        budget=options.optional("budget", parse.parse_dollars),
        repeat=options.value("repeat", parse.parse_count),
        votes=options.value("votes", parse.parse_odd_count),
        gates=options.each("fail-under", Gate.parse),
        baseline=options.path("baseline", read_results),
        splits=options.path("splits", read_splits),
        shard=options.optional("shard", parse.parse_shard),
        project=options.project,
        store=_store(config, options),
        fresh=options.flag("fresh"),
        sandbox=resolver.sandbox(),
        json=options.path("json", _file),
        html=options.path("html", Path),
        markdown=options.path("markdown", _file),
        options=(*options.shaping(), *rerun),
    )
    _refuse_contradictions(config, settings, is_own=agent.is_own)
    return settings


def _refuse_contradictions(config: pytest.Config, settings: Settings, *, is_own: bool) -> None:
    for flag in ("lf", "stepwise"):
        if (settings.gates or settings.baseline) and config.getoption(flag, False):
            raise pytest.UsageError(
                f"A gate cannot judge the part of the suite that --{flag} selects. "
                f"Leave out --{flag}: stored attempts and verdicts cost nothing."
            )
    if settings.web and settings.agent != "stirrup":
        raise pytest.UsageError("--mka-web adds Stirrup's tools. Add --mka-agent=stirrup.")
    if is_own and settings.budget is not None:
        raise pytest.UsageError("--mka-budget cannot hold your own agent's spending. Leave it out.")
    if is_own and not settings.vision:
        raise pytest.UsageError("--mka-no-vision cannot blind your own agent. Leave it out.")


def _store(config: pytest.Config, options: OptionValues) -> Path:
    def checked(store: Path) -> Path:
        if options.project.is_relative_to(store) or config.rootpath.is_relative_to(store):
            raise SettingsError(f"{store} holds the project. Give the store its own folder.")
        if store.is_file():
            raise SettingsError(f"{store} is a file. Name a folder.")
        return store

    return options.path("store", checked) or options.project / "mka-results"


def _file(path: Path) -> Path:
    if path.is_dir():
        raise SettingsError(f"{path} is a folder. Name a file.")
    return path
