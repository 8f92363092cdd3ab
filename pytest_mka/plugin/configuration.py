"""Turn options into settings."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

import pytest

from pytest_mka import settings as parse
from pytest_mka.analysis.gates import Gate
from pytest_mka.errors import SettingsError, suggest
from pytest_mka.models import catalog
from pytest_mka.models.spec import ModelSpec, without_secrets
from pytest_mka.plugin.options import OPTIONS, given
from pytest_mka.sandbox import kinds
from pytest_mka.sandbox.base import Resources
from pytest_mka.settings import Settings
from pytest_mka.store.run import valid_run_name
from pytest_mka.text import slug

_Value = TypeVar("_Value")
_AGENTS = ("builtin", "reference")


def read_settings(config: pytest.Config) -> Settings:
    options = _Options(config)
    agent = options.optional("agent", _one_of(_AGENTS))
    model = None if agent == "reference" else options.model("model", "")
    if agent == "builtin" and model is None:
        raise pytest.UsageError("--mka-agent=builtin needs a model. Add --mka-model=carbon.")
    agent = agent or ("builtin" if model else None)
    vision = not given(config, "no-vision")
    return Settings(
        run=options.optional("run", valid_run_name) or _run_name(agent, model, vision),
        agent=agent,
        model=model,
        grader=options.grader(),
        vision=vision,
        max_turns=options.value("max-turns", parse.parse_count),
        timeout=options.value("timeout", parse.parse_seconds),
        retry_for=options.value("retry-for", parse.parse_seconds),
        budget=options.optional("budget", parse.parse_dollars),
        repeat=options.value("repeat", parse.parse_count),
        votes=options.value("votes", parse.parse_odd_count),
        gates=options.gates(),
        project=options.project,
        store=options.store(),
        fresh=bool(given(config, "fresh")),
        sandbox=options.value("sandbox", _one_of(kinds.NAMES)),
        resources=Resources(
            memory=options.value("memory-limit", parse.parse_bytes),
            processes=options.value("process-limit", parse.parse_count),
            disk=options.value("disk-limit", parse.parse_bytes),
        ),
        json=options.output("json"),
        options=tuple(options.shaping()),
    )


def _run_name(agent: str | None, model: ModelSpec | None, vision: bool) -> str:
    if model is None:
        return agent or "none"
    return slug("-".join(filter(None, [model.name, model.effort, None if vision else "no-vision"])))


def _one_of(choices: Iterable[str]) -> Callable[[str], str]:
    def choose(typed: str) -> str:
        if typed not in choices:
            raise SettingsError(f"there is no {typed!r}. {suggest(typed, choices)}")
        return typed

    return choose


class _Options:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.project = config.inipath.parent if config.inipath else config.invocation_params.dir
        try:
            self._catalog = catalog.read_definitions(config.getini("mka_models"))
        except SettingsError as error:
            raise pytest.UsageError(f"mka_models in {config.inipath}: {error}") from None

    def optional(self, name: str, convert: Callable[[str], _Value]) -> _Value | None:
        typed = given(self._config, name)
        typed = OPTIONS[name].default if typed is None else str(typed).strip()
        with self._blaming(name):
            return convert(typed) if typed is not None else None

    def value(self, name: str, convert: Callable[[str], _Value]) -> _Value:
        return cast(_Value, self.optional(name, convert))

    def model(self, name: str, prefix: str) -> ModelSpec | None:
        url, effort = (self.optional(prefix + part, str) for part in ("base-url", "effort"))
        return self.optional(
            name,
            lambda typed: catalog.resolve(
                typed,
                self._catalog,
                base_url=url,
                effort=effort,
                url_option=f"--mka-{prefix}base-url",
            ),
        )

    def grader(self) -> ModelSpec | None:
        if self.value("grader", str) == "none":
            return None
        spec = self.model("grader", "grader-")
        if spec and spec.id == catalog.ALIASES["luna"].id and not spec.effort:
            return replace(spec, effort="medium")
        return spec

    def gates(self) -> tuple[Gate, ...]:
        with self._blaming("fail-under"):
            typed = cast(list[str] | None, given(self._config, "fail-under"))
            gates = tuple(map(Gate.parse, typed or ()))
            for flag, name in (("--lf", "lf"), ("--stepwise", "stepwise")):
                if gates and self._config.getoption(name, False):
                    raise SettingsError(
                        f"a gate cannot judge the part of the suite that {flag} selects. "
                        f"Leave out {flag}: stored attempts and verdicts cost nothing."
                    )
        return gates

    def store(self) -> Path:
        store = self._path("store") or self.project / "mka-results"
        with self._blaming("store"):
            if self.project.is_relative_to(store) or self._config.rootpath.is_relative_to(store):
                raise SettingsError(f"{store} holds the project. Give the store its own folder.")
            if store.exists() and not store.is_dir():
                raise SettingsError(f"{store} is a file. Name a folder.")
        return store

    def output(self, name: str) -> Path | None:
        path = self._path(name)
        with self._blaming(name):
            if path and path.is_dir():
                raise SettingsError(f"{path} is a folder. Name a file.")
        return path

    def shaping(self) -> Iterator[str]:
        for option in OPTIONS.values():
            typed = self._config.getoption(option.ini)
            if option.shapes and typed is not None:
                value = without_secrets(typed) if option.metavar == "URL" else typed
                yield f"--mka-{option.name}" + (f"={value}" if option.metavar else "")

    def _path(self, name: str) -> Path | None:
        """Relative to where it was written: the current folder, or the ini file's."""
        typed = self.optional(name, str)
        base = self._config.invocation_params.dir if self._is_typed(name) else self.project
        return Path(os.path.normpath(base / Path(typed).expanduser())) if typed else None

    def _is_typed(self, name: str) -> bool:
        return self._config.getoption(OPTIONS[name].ini) is not None

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except SettingsError as error:
            in_ini = f"{OPTIONS[name].ini} in {self._config.inipath or 'the ini settings'}"
            is_in_ini = not self._is_typed(name) and given(self._config, name) is not None
            raise pytest.UsageError(
                f"{in_ini if is_in_ini else f'--mka-{name}'}: {error}"
            ) from None
