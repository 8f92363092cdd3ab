"""Ask a model until it answers, and account for every request."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_mka.common import clock, text
from pytest_mka.models import clouds
from pytest_mka.models.errors import (
    FatalError,
    Forbidden,
    TransientError,
    UnusableReply,
    key_hint,
)
from pytest_mka.models.gemini_routes import GeminiRoutes
from pytest_mka.models.messages import Model, Reply, Request, parse_arguments
from pytest_mka.models.prices import load_price_list, price
from pytest_mka.models.retrying import Meter, OnError, Retrier
from pytest_mka.models.spec import ANTHROPIC, AZURE, BEDROCK, GEMINI, OPENAI, VERTEX, ModelSpec


class Client:
    """The SDKs' own retries are off: they miss errors in mid-stream and obey no deadline."""

    def __init__(self, spec: ModelSpec, meter: Meter, retry_seconds: float | None) -> None:
        self.spec = spec
        self._meter = meter
        self._retrier = Retrier(spec, meter, retry_seconds)
        self._models: dict[str | None, Model] = {}
        """By key. Another thread may still be using the one whose key has been renewed."""
        self._connecting = threading.Lock()
        self._has_answered = False

    def reply(self, request: Request, on_error: OnError) -> Reply:
        try:
            return self._retrier.persist(lambda: self._request(request), on_error)
        except Forbidden as fault:
            if self._is_let_in(request):
                raise
            raise FatalError(f"{fault}. {key_hint(self.spec)}") from None

    def probe(self) -> int | None:
        """Try the key and the id for free. Returns the context, if the server states it."""
        with self._connected() as model:
            context: int | None = getattr(model, "probe", lambda: None)()
        return context

    def close(self) -> None:
        for model in self._models.values():
            model.close()

    @contextmanager
    def _connected(self) -> Iterator[Model]:
        try:
            key = self.spec.api_key()
            with self._connecting:
                if key not in self._models:
                    self._models[key] = _connect(self.spec)
                    load_price_list(self.spec)
            yield self._models[key]
        except json.JSONDecodeError as error:
            raise TransientError(f"{self.spec.id} sent broken JSON: {error}") from None
        except Exception as error:
            if fault := clouds.sign_in_fault(self.spec, error):
                raise fault from None
            raise

    def _request(self, request: Request) -> Reply:
        self._retrier.note(f"request of {text.count(len(request.messages), 'message')}")
        with self._connected() as model:
            started = clock.now()
            reply = model.reply(request)
        self._has_answered = True
        self._retrier.answered()
        if reply.ending == "done" and not reply.calls and not reply.text.strip():
            raise UnusableReply(f"{self.spec.id} sent an empty reply", reply.tokens)
        cost = price(self.spec, reply.tokens)
        self._meter.charge(cost, action(reply))
        self._retrier.note(f"reply with tokens ({reply.tokens}) and dollars ({cost})")
        return reply.model_copy(update={"cost_usd": cost, "seconds": clock.now() - started})

    def _is_let_in(self, request: Request) -> bool:
        return self._has_answered or any(isinstance(each, Reply) for each in request.messages)


def action(reply: Reply) -> str:
    """What the model did with its turn, in a line."""
    if not reply.calls:
        return text.one_line(reply.text[:200], 120)
    call = reply.calls[-1]
    about = [v for v in (parse_arguments(call.arguments) or {}).values() if isinstance(v, str)]
    return text.one_line(f"{call.name} {about[0][:200] if about else ''}", 120)


def _connect(spec: ModelSpec) -> Model:
    """An SDK takes seconds to import, so this waits for the first request."""
    if spec.provider.connect:
        return spec.provider.connect(spec.id)
    if missing := clouds.missing_extra(spec):
        raise FatalError(f"{spec.name}: {missing}")
    if spec.provider == GEMINI:
        return GeminiRoutes(spec)
    if spec.is_gemini:
        from pytest_mka.models.gemini_content import GeminiContent

        return GeminiContent(spec)
    if spec.provider in (ANTHROPIC, BEDROCK, VERTEX):
        from pytest_mka.models.anthropic_messages import AnthropicMessages

        return AnthropicMessages(spec)
    if spec.provider in (OPENAI, AZURE):
        from pytest_mka.models.openai_responses import OpenAIResponses

        return OpenAIResponses(spec)
    from pytest_mka.models.chat_completions import ChatCompletions

    return ChatCompletions(spec)
