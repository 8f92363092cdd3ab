"""The `KEY=VALUE` settings of a line in mka_models. No message repeats what may be a secret."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pytest_mka.common.errors import OptionError, suggest
from pytest_mka.common.limits import MB
from pytest_mka.models.gemini_routes import CHAT_OUTPUT, NATIVE_OUTPUT
from pytest_mka.models.messages import parse_arguments
from pytest_mka.models.spec import AZURE, BEDROCK, GEMINI, VERTEX, ModelSpec, Prices

_TEXTS = (
    *("base_url", "api_key_env", "api_key_command", "effort", "cache_ttl"),
    *("protocol", "region", "project", "api_version"),
)
_COUNTS = ("context", "max_output", "max_images", "max_request_mb")
_PRICES = ("input_price", "output_price", "cache_read_price", "cache_write_price")
_SAMPLING = ("temperature", "top_p", "top_k", "seed")
_KNOWN = (*_TEXTS, *_COUNTS, *_PRICES, *_SAMPLING, "header", "extra_body")
_CHOICES = {"cache_ttl": ("5m", "1h"), "protocol": ("native", "chat")}
_ONLY_FOR = {
    "protocol": (GEMINI,),
    "region": (BEDROCK, VERTEX),
    "project": (VERTEX,),
    "api_version": (AZURE,),
}
_OUR_FIELDS = {
    *("model", "messages", "input", "contents", "tools", "stream"),
    *("system", "instructions", "systemInstruction"),
}


def customised(spec: ModelSpec, settings: Iterable[str]) -> ModelSpec:
    changes: dict[str, Any] = {}
    for setting in settings:
        key, value = _split(setting, spec)
        if key == "header":
            changes["headers"] = {**changes.get("headers", spec.headers), **_header(value)}
        elif key in _SAMPLING:
            changes["sampling"] = {**changes.get("sampling", spec.sampling), key: _json(key, value)}
        elif key == "extra_body":
            changes[key] = {**changes.get(key, spec.extra_body), **_body(value)}
        else:
            changes[key] = value if key in _TEXTS else _number(key, value)
    if "max_request_mb" in changes:
        changes["max_request_bytes"] = changes.pop("max_request_mb") * MB
    if prices := {key: changes.pop(key) for key in _PRICES if key in changes}:
        changes["prices"] = _prices(prices)
    if "context" in changes:
        changes["is_context_known"] = True
        if spec.max_output == NATIVE_OUTPUT and changes["context"] < 4 * NATIVE_OUTPUT:
            # So small a context has no room for Gemini's longest turn.
            changes.setdefault("max_output", CHAT_OUTPUT if spec.is_gemini else NATIVE_OUTPUT)
    spec = replace(spec, **changes)
    if spec.max_output and spec.max_output >= spec.context:
        raise OptionError(f"max_output ({spec.max_output}) must be less than context. Set both.")
    return spec


def _split(setting: str, spec: ModelSpec) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals or not re.fullmatch(r"[\w-]{1,24}", key):
        raise OptionError("write each setting as KEY=VALUE, and quote a value that has spaces.")
    if key not in _KNOWN:
        raise OptionError(f"there is no setting {key!r}. {suggest(key, _KNOWN)}")
    if value not in _CHOICES.get(key, [value]):
        raise OptionError(f"{key} is {' or '.join(_CHOICES[key])}.")
    if spec.provider not in _ONLY_FOR.get(key, [spec.provider]):
        forms = " and ".join(f"{provider.name}:" for provider in _ONLY_FOR[key])
        raise OptionError(f"{key} is only for {forms} models. Leave it out.")
    return key, value


def _header(value: str) -> dict[str, str]:
    if not (found := re.fullmatch(r"([A-Za-z0-9_-]+): *([!-~][ -~]*)", value.strip())):
        raise OptionError("write header='NAME: VALUE', with ${VARIABLE} for a secret.")
    return {found[1]: found[2]}


def _body(value: str) -> dict[str, Any]:
    if (fields := parse_arguments(value)) is None:
        raise OptionError("""extra_body is a JSON object in quotes, such as '{"min_p": 0.1}'.""")
    if ours := sorted(fields.keys() & _OUR_FIELDS):
        raise OptionError(f"extra_body cannot replace {ours[0]!r}. Leave it out.")
    return fields


def _json(key: str, value: str) -> float:
    """A whole number stays whole, as servers want for `top_k` and `seed`."""
    if not re.fullmatch(r"-?(0|[1-9]\d{0,18})(\.\d+)?", value):
        raise OptionError(f"{key} is {value!r}. Give a number, such as 0.7 or 40.")
    number: float = json.loads(value)
    return int(number) if number == int(number) else number


def _prices(given: dict[str, float]) -> Prices:
    if not {"input_price", "output_price"} <= given.keys():
        raise OptionError("give both input_price and output_price.")
    return Prices(
        input=given["input_price"],
        output=given["output_price"],
        cache_read=given.get("cache_read_price", given["input_price"]),
        cache_write=given.get("cache_write_price", given["input_price"]),
    )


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
