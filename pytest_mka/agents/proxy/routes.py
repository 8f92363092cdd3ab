"""The routes that the proxy serves for each provider, and where they lead."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from pytest_mka.agents.proxy.wire import chat, gemini, messages, responses
from pytest_mka.agents.proxy.wire.base import Asked, Json, Received
from pytest_mka.models.spec import ANTHROPIC, CHAT, GEMINI, OPENAI, ModelSpec

_GEMINI_ROOT = re.compile(r"(/v1(alpha|beta1?)?(/openai)?)?$")


@dataclass(frozen=True)
class Route:
    path: str
    """A pattern."""
    read: Callable[[Json], Asked]
    reply: type[Received] | None
    """None for a route that only counts tokens, which is free."""


_MESSAGES = Route("/v1/messages", messages.read, messages.Reply)
_RESPONSES = Route("/v1/responses", responses.read, responses.Reply)
CHAT_COMPLETIONS = Route("/v1/chat/completions", chat.read, chat.Reply)
_GEMINI_MODEL = r"/v1(?:alpha|beta)?/models/(?P<model>\w[\w.-]*):"
_GEMINI = Route(f"{_GEMINI_MODEL}(streamG|g)enerateContent", gemini.read, gemini.Reply)
_OF_OPENAI = (
    *(CHAT_COMPLETIONS, _RESPONSES),
    replace(_RESPONSES, path="/v1/responses/compact"),
    replace(_RESPONSES, path="/v1/responses/input_tokens", reply=None),
)
_ROUTES = {
    ANTHROPIC: (_MESSAGES, replace(_MESSAGES, path="/v1/messages/count_tokens", reply=None)),
    OPENAI: _OF_OPENAI,
    CHAT: _OF_OPENAI,
    GEMINI: (
        *(_GEMINI, CHAT_COMPLETIONS),
        replace(_GEMINI, path=f"{_GEMINI_MODEL}countTokens", reply=None),
    ),
}
SERVED = tuple(_ROUTES)
"""The providers that speak one of the four protocols as it is."""


def find(spec: ModelSpec, path: str) -> tuple[Route, str | None] | None:
    """With the model, if the path names it."""
    for route in _ROUTES[spec.provider]:
        if found := re.fullmatch(route.path, path, re.ASCII):
            return route, found.groupdict().get("model")
    return None


def address(spec: ModelSpec, route: Route, path: str) -> str:
    base = spec.url_without_query.rstrip("/")
    if route.read is messages.read:
        return base + path
    if route.read is gemini.read:
        return _GEMINI_ROOT.sub("", base, count=1) + path
    if spec.provider == GEMINI and spec.is_at_own_address:
        base += "/v1beta/openai"
    return base + path.removeprefix("/v1")


def credentials(spec: ModelSpec, route: Route) -> dict[str, str]:
    """The headers that our own client would send."""
    key = spec.api_key() or "none"
    is_googles = route.read is gemini.read
    sent = {"x-goog-api-key": key} if is_googles else {"authorization": f"Bearer {key}"}
    return sent | {name.lower(): value for name, value in spec.request_headers().items()}


def variables(spec: ModelSpec, url: str, key: str) -> dict[str, str]:
    """Where the SDKs look for their server and their key."""
    of_openai = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": key}
    usual = {
        ANTHROPIC: {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": key},
        GEMINI: {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": key, **of_openai},
    }
    effort = {"MKA_EFFORT": spec.effort} if spec.effort else {}
    return {"MKA_MODEL": spec.id, **effort, **usual.get(spec.provider, of_openai)}
