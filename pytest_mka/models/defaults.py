"""What each release assumed of a model where the user said nothing.

These values are part of the keys of stored work. When a release changes one, the user has changed
nothing, so work stored under the earlier value must still be found. Add to `RELEASED`, and never
edit what is there.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

from pytest_mka.models.catalog import ALIASES, listed
from pytest_mka.models.spec import CHAT, PROVIDERS, ModelSpec

_LIMITS = ("context", "max_output", "max_images", "max_request_bytes")
_Limits = tuple[int | None, ...]


class Defaults(NamedTuple):
    endpoints: Mapping[str, str]
    """By provider."""
    limits: Mapping[tuple[str, str], _Limits]
    """By provider and id."""
    other_limits: _Limits

    def of(self, provider: str, model_id: str) -> dict[str, Any]:
        alias = listed(provider, model_id)
        known_as = (alias.provider.name, alias.id) if alias else (provider, model_id)
        limits = self.limits.get(known_as, self.other_limits)
        endpoint = {"endpoint": self.endpoints[provider]} if provider in self.endpoints else {}
        return dict(zip(_LIMITS, limits, strict=True)) | endpoint


RELEASED = (
    Defaults(
        endpoints={
            "anthropic": "https://api.anthropic.com",
            "openai": "https://api.openai.com/v1",
            "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
        },
        limits={
            ("gemini", "gemini-4-carbon"): (1_048_576, 32_768, 1_500, 20_000_000),
            ("anthropic", "claude-fable-5-2"): (1_000_000, 128_000, 600, 32_000_000),
            ("anthropic", "claude-opus-5-5"): (1_000_000, 128_000, 600, 32_000_000),
            ("openai", "gpt-6-astra"): (1_050_000, 128_000, 1_500, 512_000_000),
            ("openai", "gpt-6-luna"): (1_050_000, 128_000, 1_500, 512_000_000),
        },
        other_limits=(128_000, None, 100, 20_971_520),
    ),
    Defaults(
        endpoints={
            "anthropic": "https://api.anthropic.com",
            "openai": "https://api.openai.com/v1",
            "gemini": "https://generativelanguage.googleapis.com",
        },
        limits={
            ("gemini", "gemini-4-carbon"): (1_048_576, 65_536, 1_500, 100_000_000),
            ("anthropic", "claude-fable-5-2"): (1_000_000, 128_000, 600, 32_000_000),
            ("anthropic", "claude-opus-5-5"): (1_000_000, 128_000, 600, 32_000_000),
            ("openai", "gpt-6-astra"): (1_050_000, 128_000, 1_500, 50_000_000),
            ("openai", "gpt-6-luna"): (1_050_000, 128_000, 1_500, 50_000_000),
        },
        other_limits=(128_000, None, 100, 20_971_520),
    ),
)


def _limits(spec: ModelSpec) -> _Limits:
    return tuple(getattr(spec, name) for name in _LIMITS)


CURRENT = Defaults(
    {name: each.base_url.rstrip("/") for name, each in PROVIDERS.items() if each.base_url},
    {(spec.provider.name, spec.id): _limits(spec) for spec in ALIASES.values()},
    _limits(ModelSpec("", CHAT, "")),
)


def in_every_release(model: Mapping[str, Any]) -> list[dict[str, Any]]:
    """This identity of a model, and then those that the same options give in other releases."""
    defaults = [release.of(model["provider"], model["id"]) for release in (CURRENT, *RELEASED)]
    ours = {name for each in defaults for name, value in each.items() if model[name] == value}
    found = [dict(model)]
    # Each value on its own, since the user may have stated some of what was then the default.
    names = sorted(ours)
    for values in product(
        *(dict.fromkeys(each[name] for each in defaults if name in each) for name in names)
    ):
        if (other := {**model, **dict(zip(names, values, strict=True))}) not in found:
            found.append(other)
    return found
