"""Which of its two protocols a `gemini:` model is asked in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from pytest_mka.models.errors import ModelError, lacks_route
from pytest_mka.models.messages import Message, Reply, Request
from pytest_mka.models.spec import GEMINI, ModelSpec

if TYPE_CHECKING:
    from pytest_mka.models.chat_completions import ChatCompletions
    from pytest_mka.models.gemini_content import GeminiContent

NATIVE_OUTPUT, NATIVE_BYTES = 65_536, 100_000_000
CHAT_OUTPUT, CHAT_BYTES = 32_768, 20_000_000


def as_spoken(spec: ModelSpec, messages: Sequence[Message]) -> ModelSpec:
    """The model, with the limits of the protocol that this conversation is in."""
    return _over_chat(spec) if spec.provider == GEMINI and _protocol(messages) == "chat" else spec


class GeminiRoutes:
    """Google's own address is asked natively. Any other may speak only Chat Completions, so it is
    asked in that until it shows that it has no such route. A conversation never changes protocol,
    since its replies go back as they came."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._settled = spec.protocol or ("native" if spec.is_at_own_address else None)

    def reply(self, request: Request) -> Reply:
        if protocol := _protocol(request.messages) or self._settled:
            return (self._chat if protocol == "chat" else self._native).reply(request)
        try:
            reply = self._chat.reply(request)
        except ModelError as fault:
            if not (lacks_route(fault) or self._wants_native_key(fault)):
                raise
            return self._natively(request, otherwise=fault)
        self._settled = "chat"
        return reply

    def probe(self) -> int | None:
        if self._settled:
            return (self._chat if self._settled == "chat" else self._native).probe()
        try:
            return self._chat.probe()
        except ModelError as fault:
            if not (lacks_route(fault) or self._wants_native_key(fault)):
                raise
        try:
            return self._native.probe()
        except ModelError as fault:
            if fault.status in (401, 403):
                # A server of Chat Completions would not know the header that holds the key.
                return None
            raise

    def close(self) -> None:
        for name in vars(self).keys() & {"_chat", "_native"}:
            getattr(self, name).close()

    def _natively(self, request: Request, otherwise: ModelError) -> Reply:
        try:
            reply = self._native.reply(request)
        except ModelError as fault:
            raise (otherwise if lacks_route(fault) else fault) from None
        self._settled = "native"
        return reply

    def _wants_native_key(self, fault: ModelError) -> bool:
        """A native gateway may look for its key before it looks at the route."""
        try:
            return fault.status in (401, 403) and self._native.probe() is not None
        except ModelError:
            return False

    @cached_property
    def _chat(self) -> "ChatCompletions":
        from pytest_mka.models.chat_completions import ChatCompletions

        return ChatCompletions(_over_chat(self._spec))

    @cached_property
    def _native(self) -> "GeminiContent":
        from pytest_mka.models.gemini_content import GeminiContent

        return GeminiContent(self._spec)


def _protocol(messages: Sequence[Message]) -> str | None:
    first = next((m.native[0] for m in messages if isinstance(m, Reply) and m.native), None)
    return None if first is None else "native" if "parts" in first else "chat"


def _over_chat(spec: ModelSpec) -> ModelSpec:
    """Our defaults are the native ones. What the user set stays."""
    size = spec.max_request_bytes
    return replace(
        spec,
        base_url=f"{spec.endpoint}/v1beta/openai" if spec.is_at_own_address else spec.base_url,
        max_output=CHAT_OUTPUT if spec.max_output == NATIVE_OUTPUT else spec.max_output,
        max_request_bytes=CHAT_BYTES if size == NATIVE_BYTES else size,
    )
