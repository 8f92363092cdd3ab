"""Resolve a name to a model: our aliases, the user's own, or PROVIDER:ID."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from pytest_mka.common.errors import OptionError, suggest
from pytest_mka.models import clouds
from pytest_mka.models.gemini_routes import NATIVE_BYTES, NATIVE_OUTPUT
from pytest_mka.models.settings import customised
from pytest_mka.models.spec import (
    ANTHROPIC,
    AZURE,
    CLOUDS,
    GEMINI,
    OPENAI,
    PROVIDERS,
    ModelSpec,
    Provider,
)

Providers = Callable[[str], Provider | None]

_CLAUDE: dict[str, Any] = {
    "context": 1_000_000,
    "max_output": 128_000,
    "max_images": 600,
    "max_request_bytes": 32_000_000,
    "adaptive_thinking": True,
    "efforts": ("low", "medium", "high", "xhigh", "max"),
}
_GPT: dict[str, Any] = {
    "context": 1_050_000,
    "max_output": 128_000,
    "max_images": 1_500,
    # It documents 512 MB, and has refused more than 50.
    "max_request_bytes": 50_000_000,
}
_GEMINI: dict[str, Any] = {
    "context": 1_048_576,
    "max_output": NATIVE_OUTPUT,
    "max_images": 1_500,
    "max_request_bytes": NATIVE_BYTES,
    "efforts": ("low", "medium", "high"),
}
ALIASES = {
    spec.name: replace(spec, is_context_known=True)
    for spec in (
        ModelSpec("carbon", GEMINI, "gemini-4-carbon", **_GEMINI),
        ModelSpec("fable", ANTHROPIC, "claude-fable-5-2", **_CLAUDE),
        ModelSpec("opus", ANTHROPIC, "claude-opus-5-5", **_CLAUDE),
        ModelSpec("astra", OPENAI, "gpt-6-astra", refused_efforts=("none", "minimal"), **_GPT),
        ModelSpec("luna", OPENAI, "gpt-6-luna", refused_efforts=("minimal",), **_GPT),
    )
}

_GRADERS_OUTPUT = 32_000


def read_definitions(
    lines: Iterable[str], providers: Providers = PROVIDERS.get
) -> dict[str, ModelSpec]:
    """The aliases, and the user's lines of the form `NAME = MODEL KEY=VALUE...`."""
    catalog = dict(ALIASES)
    for line in lines:
        name, _, definition = (part.strip() for part in line.partition("="))
        try:
            if not definition or len(name.split()) != 1:
                raise OptionError("write `NAME = PROVIDER:ID KEY=VALUE ...`.")
            model, *settings = shlex.split(definition)
            catalog[name] = customised(
                replace(_find(model, catalog, providers), name=name), settings
            )
        except (OptionError, ValueError) as error:
            raise OptionError(f"the line for {name.split(' ')[0]!r}: {error}") from None
    return catalog


def resolve(
    name: str,
    catalog: Mapping[str, ModelSpec] = ALIASES,
    providers: Providers = PROVIDERS.get,
    *,
    base_url: str | None = None,
    effort: str | None = None,
    url_option: str = "--mka-base-url",
) -> ModelSpec:
    spec = _find(name, catalog, providers)
    provider = spec.provider
    from_environment = os.environ.get(provider.base_url_variable or "")
    url = base_url or spec.base_url or from_environment or provider.base_url or ""
    spec = clouds.located(replace(spec, base_url=url, effort=effort or spec.effort))
    if not provider.connect and not _is_http(spec.base_url):
        example = (
            "https://NAME.openai.azure.com" if provider == AZURE else "http://localhost:8080/v1"
        )
        raise OptionError(f"{name} needs its server's http(s) address: {url_option}={example}.")
    if spec.effort and spec.efforts and spec.effort not in spec.efforts:
        hint = suggest(spec.effort, spec.efforts)
        raise OptionError(f"{spec.id} has no effort {spec.effort!r}. {hint}")
    if spec.effort in spec.refused_efforts:
        raise OptionError(f"{spec.id} has no effort {spec.effort!r}. Use low or above.")
    return spec


def as_grader(spec: ModelSpec) -> ModelSpec:
    if spec.id == ALIASES["luna"].id and not spec.effort:
        spec = replace(spec, effort="medium")
    if spec.provider in (OPENAI, AZURE) and spec.max_output == _GPT["max_output"]:
        # These count the cap against tokens a minute, and a grader's turns are short.
        spec = replace(spec, output_asked_for=_GRADERS_OUTPUT)
    return spec


def listed(provider: str, model_id: str) -> ModelSpec | None:
    """The alias for this model. A cloud adds to its id: `us.anthropic.ID-v1:0`, or `ID@DATE`."""
    is_cloud = PROVIDERS.get(provider) in CLOUDS
    bare = re.sub(r"^.*anthropic\.|-v\d+(:\d+)?$|@.*$", "", model_id) if is_cloud else model_id
    alike = (alias for alias in ALIASES.values() if is_cloud or alias.provider.name == provider)
    return next((alias for alias in alike if alias.id == bare), None)


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _find(name: str, catalog: Mapping[str, ModelSpec], providers: Providers) -> ModelSpec:
    if name in catalog:
        return catalog[name]
    provider, _, model_id = name.partition(":")
    if not model_id or not (found := providers(provider)):
        forms = [f"{provider}:ID" for provider in PROVIDERS]
        raise OptionError(f"there is no model {name!r}. {suggest(name, [*catalog, *forms])}")
    if not found.connect and (alias := listed(provider, model_id)):
        return replace(alias, name=name, provider=found, id=model_id)
    return ModelSpec(name, found, model_id)
