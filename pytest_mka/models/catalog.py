"""Resolve a name to a model: our aliases, the user's own, or PROVIDER:ID."""

import math
import os
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from pytest_mka.common.errors import OptionError, suggest
from pytest_mka.common.limits import MB
from pytest_mka.models.spec import ANTHROPIC, GEMINI, OPENAI, PROVIDERS, ModelSpec, Prices, Provider

Providers = Callable[[str], Provider | None]

_CLAUDE: dict[str, Any] = {
    "context": 1_000_000,
    "max_output": 128_000,
    "max_images": 600,
    "max_request_bytes": 32_000_000,
    "adaptive_thinking": True,
}
_GPT: dict[str, Any] = {
    "context": 1_050_000,
    "max_output": 128_000,
    "max_images": 1_500,
    "max_request_bytes": 512_000_000,
}
_GEMINI: dict[str, Any] = {
    "context": 1_048_576,
    # The cap on an unstreamed turn. Gemini's streams lose the order of tool calls.
    "max_output": 32_768,
    "max_images": 1_500,
    "max_request_bytes": 20_000_000,
}
ALIASES = {
    spec.name: spec
    for spec in (
        ModelSpec("carbon", GEMINI, "gemini-4-carbon", **_GEMINI),
        ModelSpec("fable", ANTHROPIC, "claude-fable-5-2", **_CLAUDE),
        ModelSpec("opus", ANTHROPIC, "claude-opus-5-5", **_CLAUDE),
        ModelSpec("astra", OPENAI, "gpt-6-astra", refused_efforts=("none", "minimal"), **_GPT),
        ModelSpec("luna", OPENAI, "gpt-6-luna", refused_efforts=("minimal",), **_GPT),
    )
}

_TEXTS = ("base_url", "api_key_env", "effort", "cache_ttl")
_COUNTS = ("context", "max_output", "max_images", "max_request_mb")
_PRICES = ("input_price", "output_price", "cache_read_price", "cache_write_price")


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
            catalog[name] = _customised(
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
    if not provider.connect and not _is_http(url):
        raise OptionError(
            f"{name} needs its server's http(s) address: {url_option}=http://localhost:8080/v1."
        )
    spec = replace(spec, base_url=url, effort=effort or spec.effort)
    if spec.effort and provider.efforts and spec.effort not in provider.efforts:
        hint = suggest(spec.effort, provider.efforts)
        raise OptionError(f"{spec.id} has no effort {spec.effort!r}. {hint}")
    if spec.effort in spec.refused_efforts:
        raise OptionError(f"{spec.id} has no effort {spec.effort!r}. Use low or above.")
    return spec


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
    for alias in ALIASES.values():
        if (alias.provider.name, alias.id) == (provider, model_id):
            return replace(alias, name=name)
    return ModelSpec(name, found, model_id)


def _customised(spec: ModelSpec, settings: Iterable[str]) -> ModelSpec:
    changes: dict[str, Any] = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        if key not in (known := (*_TEXTS, *_COUNTS, *_PRICES)):
            raise OptionError(f"there is no setting {key!r}. {suggest(key, known)}")
        changes[key] = value if key in _TEXTS else _number(key, value)
    if changes.get("cache_ttl", "5m") not in ("5m", "1h"):
        raise OptionError("cache_ttl is 5m or 1h.")
    if "max_request_mb" in changes:
        changes["max_request_bytes"] = changes.pop("max_request_mb") * MB
    if prices := {key: changes.pop(key) for key in _PRICES if key in changes}:
        if not {"input_price", "output_price"} <= prices.keys():
            raise OptionError("give both input_price and output_price.")
        changes["prices"] = Prices(
            input=prices["input_price"],
            output=prices["output_price"],
            cache_read=prices.get("cache_read_price", prices["input_price"]),
            cache_write=prices.get("cache_write_price", prices["input_price"]),
        )
    spec = replace(spec, **changes)
    if spec.max_output and spec.max_output >= spec.context:
        raise OptionError(f"max_output ({spec.max_output}) must be less than context. Set both.")
    return spec


def _number(key: str, value: str) -> float:
    try:
        number = float(value) if key in _PRICES else int(value)
    except ValueError:
        number = math.nan
    if key in _PRICES and not 0 <= number < math.inf:
        raise OptionError(f"{key} is {value!r}. Give dollars per million tokens, such as 2.50.")
    if key in _COUNTS and not number > 0:
        raise OptionError(f"{key} is {value!r}. Give a whole number above 0.")
    return number
