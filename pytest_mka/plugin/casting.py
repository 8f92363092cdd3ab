"""From options and hooks, decide who works, who grades, and where."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pytest

from pytest_mka.agents import folder as ready_made
from pytest_mka.agents.base import Agent
from pytest_mka.agents.command import Command
from pytest_mka.agents.own import AgentFunction, OwnAgent
from pytest_mka.common.errors import SettingsError, suggest
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import slug
from pytest_mka.evaluation import config as parse
from pytest_mka.loop.function_tool import FunctionTool
from pytest_mka.models import catalog
from pytest_mka.models.client import Meter
from pytest_mka.models.spec import PROVIDERS, ModelSpec, Provider
from pytest_mka.plugin.option_values import OptionValues
from pytest_mka.sandbox import kinds
from pytest_mka.sandbox.base import Resources, SandboxKind

_ON_OUR_MODELS = ("builtin", "stirrup")
_READY_MADE = {"reference": ready_made.reference, "flawed": ready_made.flawed}
_OUR_TOOLS = ("shell", "view_image", "finish")


@dataclass(frozen=True)
class AgentChoice:
    name: str | None
    run: str
    """The run's name, unless the user gives one."""
    model: ModelSpec | None = None
    outsider: Callable[[Meter], Agent] | None = None
    is_own: bool = False


class Resolver:
    def __init__(self, config: pytest.Config, options: OptionValues) -> None:
        self._hook = config.hook
        self._options = options
        try:
            self._catalog = catalog.read_definitions(config.getini("mka_models"), self._provider)
        except SettingsError as error:
            raise pytest.UsageError(f"mka_models in {config.inipath}: {error}") from None

    def agent(self, invocation: str) -> AgentChoice:
        options = self._options
        name = options.optional("agent", str)
        if folder := options.path("submissions", _folder):
            if options.is_typed("agent"):
                raise pytest.UsageError("--mka-submissions takes the agent's place. Use one.")
            made = ready_made.submissions(folder)
            return AgentChoice(
                made.name, slug(f"submissions-{folder.name}"), outsider=lambda _: made
            )
        if name in _READY_MADE:
            return AgentChoice(name, name, outsider=lambda _: _READY_MADE[name]())
        if name is None or name in _ON_OUR_MODELS:
            return self._on_our_model(name)
        with options.blaming("agent"):
            function = self._own(name)
        timeout, model = (
            options.value("timeout", parse.parse_seconds),
            options.optional("model", str),
        )
        outsider = partial(OwnAgent, redact(name), function, model, timeout)
        # We cannot see whether it has changed, so it is not reused unless the run is named.
        run = f"{slug(name.partition(':')[0])}-{invocation}"
        return AgentChoice(name, run, outsider=outsider, is_own=True)

    def grader(self) -> ModelSpec | None:
        if self._options.value("grader", str) == "none":
            return None
        spec = self._model("grader", "grader-")
        if spec and spec.id == catalog.ALIASES["luna"].id and not spec.effort:
            return replace(spec, effort="medium")
        return spec

    def tools(self) -> tuple[FunctionTool, ...]:
        try:
            tools = [FunctionTool(f) for listed in self._hook.pytest_mka_tools() for f in listed]
            names = [*_OUR_TOOLS, *(tool.name for tool in tools)]
            if twice := [name for name in names if names.count(name) > 1]:
                raise SettingsError(f"there are two tools called {twice[0]}. Rename one.")
        except SettingsError as error:
            raise pytest.UsageError(f"pytest_mka_tools: {error}") from None
        return tuple(sorted(tools, key=lambda tool: tool.name))

    def sandbox(self) -> Callable[[Sequence[Path]], SandboxKind]:
        options = self._options
        resources = Resources(
            memory=options.value("memory-limit", parse.parse_bytes),
            processes=options.value("process-limit", parse.parse_count),
            disk=options.value("disk-limit", parse.parse_bytes),
        )

        def choose(name: str) -> Callable[[Sequence[Path]], SandboxKind]:
            if name in kinds.NAMES:
                return partial(kinds.sandbox_kind, name, resources)
            own: SandboxKind | None = self._hook.pytest_mka_sandbox(name=name, resources=resources)
            if own is None:
                raise SettingsError(f"there is no sandbox {name!r}. {suggest(name, kinds.NAMES)}")
            return lambda _: own

        return options.value("sandbox", choose)

    def _on_our_model(self, name: str | None) -> AgentChoice:
        if (model := self._model("model", "")) is None:
            if name:
                raise pytest.UsageError(
                    f"--mka-agent={name} needs a model. Add --mka-model=carbon."
                )
            return AgentChoice(None, "none")
        variants = [flag for flag in ("no-vision", "web") if self._options.flag(flag)]
        parts = [name if name == "stirrup" else None, model.name, model.effort, *variants]
        return AgentChoice(name or "builtin", slug("-".join(filter(None, parts))), model)

    def _own(self, name: str) -> AgentFunction:
        kind, _, line = name.partition(":")
        if kind == "command" and line.strip():
            return Command(line, self._options.project)
        function: AgentFunction | None = self._hook.pytest_mka_agent(name=name)
        if function is None:
            hint = suggest(name, [*_ON_OUR_MODELS, *_READY_MADE, "command:CMD"])
            raise SettingsError(
                f"there is no agent {name!r}, in the root conftest.py or of ours. {hint}"
            )
        return function

    def _model(self, name: str, prefix: str) -> ModelSpec | None:
        url, effort = (
            self._options.optional(prefix + part, str) for part in ("base-url", "effort")
        )
        resolve = partial(
            catalog.resolve,
            catalog=self._catalog,
            providers=self._provider,
            base_url=url,
            effort=effort,
            url_option=f"--mka-{prefix}base-url",
        )
        return self._options.optional(name, resolve)

    def _provider(self, name: str) -> Provider | None:
        if name in PROVIDERS:
            return PROVIDERS[name]
        connect = self._hook.pytest_mka_provider(name=name)
        return Provider(name, None, None, (), None, None, connect) if connect else None


def _folder(path: Path) -> Path:
    if not path.is_dir():
        raise SettingsError(
            f"there is no folder {path}. Name the one that holds the tasks' folders."
        )
    return path
