"""Ask a model until it answers, and account for every request."""

import json
import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from pytest_mka.common import clock, text
from pytest_mka.models import clouds
from pytest_mka.models.errors import (
    FatalError,
    Forbidden,
    ModelError,
    RateLimited,
    TransientError,
    UnusableReply,
    key_hint,
)
from pytest_mka.models.gemini_routes import GeminiRoutes
from pytest_mka.models.key_command import key_command
from pytest_mka.models.messages import Model, Reply, Request, parse_arguments
from pytest_mka.models.patience import Patience
from pytest_mka.models.prices import price
from pytest_mka.models.spec import ANTHROPIC, AZURE, BEDROCK, GEMINI, OPENAI, VERTEX, ModelSpec
from pytest_mka.records.spend import Tokens

_POLL_SECONDS = 1
_log = logging.getLogger(__name__)

OnError = Callable[[str, Tokens | None, float | None], None]
"""Told of each failed request: why, and the tokens and dollars that it is known to have cost."""


class Meter(Protocol):
    def approve(self) -> None:
        """Raise `RunStopped` if no more requests may be made."""

    def charge(self, dollars: float | None, action: str | None = None) -> None:
        """The action says what the model did with its turn, if the request came to one."""

    def pause(self, model: str, until: float) -> None:
        """Hold back every worker's requests to this model."""

    def paused_until(self, model: str) -> float: ...

    def answered(self, model: str) -> None: ...

    def last_answer(self, model: str) -> float:
        """When a model that has been paused last answered any worker."""

    def waiting(self, why: str, until: float) -> None:
        """Say what holds up this thread's attempt."""


class Client:
    """The SDKs' own retries are off: they miss errors in mid-stream and obey no deadline."""

    def __init__(self, spec: ModelSpec, meter: Meter, retry_seconds: float | None) -> None:
        self.spec = spec
        self._name = f"{spec.id} at {spec.endpoint}"
        self._meter = meter
        self._retry_seconds = retry_seconds
        self._models: dict[str | None, Model] = {}
        """By key. Another thread may still be using the one whose key has been renewed."""
        self._connecting = threading.Lock()
        self._has_answered = False

    def reply(self, request: Request, on_error: OnError) -> Reply:
        patience, retried = Patience(self._retry_seconds), set[type[ModelError]]()
        while True:
            self._await_turn()
            try:
                return self._request(request)
            except ModelError as fault:
                cost = price(self.spec, fault.tokens)
                on_error(str(fault), fault.tokens, cost)
                if fault.tokens:
                    self._meter.charge(cost)
                if isinstance(fault, TransientError):
                    self._back_off(fault, patience)
                elif type(fault) not in retried and self._deserves_second_try(fault):
                    retried.add(type(fault))
                elif isinstance(fault, Forbidden) and not self._is_let_in(request):
                    raise FatalError(f"{fault}. {key_hint(self.spec)}") from None
                else:
                    raise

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
            yield self._models[key]
        except json.JSONDecodeError as error:
            raise TransientError(f"{self.spec.id} sent broken JSON: {error}") from None
        except Exception as error:
            if fault := clouds.sign_in_fault(self.spec, error):
                raise fault from None
            raise

    def _request(self, request: Request) -> Reply:
        self._note(f"request of {text.count(len(request.messages), 'message')}")
        with self._connected() as model:
            started = clock.now()
            reply = model.reply(request)
        self._has_answered = True
        self._meter.answered(self._name)
        if reply.ending == "done" and not reply.calls and not reply.text.strip():
            raise UnusableReply(f"{self.spec.id} sent an empty reply", reply.tokens)
        cost = price(self.spec, reply.tokens)
        self._meter.charge(cost, _action(reply))
        self._note(f"reply with tokens ({reply.tokens}) and dollars ({cost})")
        return reply.model_copy(update={"cost_usd": cost, "seconds": clock.now() - started})

    def _note(self, event: str) -> None:
        if _log.isEnabledFor(logging.INFO):
            _log.info(text.printable(self.spec.redact(f"{self._name}: {event}")))

    def _deserves_second_try(self, fault: ModelError) -> bool:
        if fault.status in (401, 403) and self.spec.api_key_command:
            key_command(self.spec.api_key_command).expire()
            return True
        return isinstance(fault, UnusableReply)

    def _is_let_in(self, request: Request) -> bool:
        return self._has_answered or any(isinstance(each, Reply) for each in request.messages)

    def _back_off(self, fault: TransientError, patience: Patience) -> None:
        wait = patience.wait_after(fault, self._meter.last_answer(self._name))
        self._note(f"retrying in {text.duration(wait)} after: {fault}")
        if isinstance(fault, RateLimited):
            self._meter.pause(self._name, time.time() + wait)
        else:
            self._sleep(wait, f"{self.spec.name} to recover")

    def _await_turn(self) -> None:
        self._meter.approve()
        while (left := self._meter.paused_until(self._name) - time.time()) > 0:
            # Jitter keeps workers from returning all at once.
            self._sleep(
                left + random.uniform(0, min(left / 10, 3)), f"{self.spec.name}'s rate limit"
            )
            self._meter.approve()

    def _sleep(self, seconds: float, why: str) -> None:
        end = time.time() + seconds
        self._meter.waiting(why, end)
        while (left := end - time.time()) > 0:
            self._meter.approve()
            time.sleep(min(left, _POLL_SECONDS))


def _action(reply: Reply) -> str:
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
