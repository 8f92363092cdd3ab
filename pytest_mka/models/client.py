"""Ask a model until it answers, and account for every request."""

import json
import logging
import random
import threading
import time
from collections.abc import Callable
from typing import Protocol

from pytest_mka.common import clock, text
from pytest_mka.models.errors import ModelError, Outage, TransientError
from pytest_mka.models.messages import Model, Reply, Request, parse_arguments
from pytest_mka.models.prices import price
from pytest_mka.models.spec import ANTHROPIC, OPENAI, ModelSpec
from pytest_mka.records.spend import Tokens

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0
_BILLED_TRIES = 5
_log = logging.getLogger(__name__)

OnError = Callable[[str, Tokens | None, float | None], None]
"""Told of each failed request: why, and the tokens and dollars that it is known to have cost."""


class Meter(Protocol):
    def approve(self) -> None:
        """Raise `RunStopped` if no more requests may be made."""

    def charge(self, dollars: float | None, action: str | None = None) -> None:
        """The action says what the model did with its turn, if the request came to one."""


class Client:
    """The SDKs' own retries are off: they miss errors in mid-stream and obey no deadline."""

    def __init__(self, spec: ModelSpec, meter: Meter, retry_seconds: float) -> None:
        self.spec = spec
        self._meter = meter
        self._retry_seconds = retry_seconds
        self._model: Model | None = None
        self._connecting = threading.Lock()

    def reply(self, request: Request, on_error: OnError) -> Reply:
        deadline, tries, billed = None, 0, 0
        while True:
            self._meter.approve()
            try:
                return self._request(request)
            except ModelError as fault:
                cost = price(self.spec, fault.tokens)
                on_error(str(fault), fault.tokens, cost)
                if fault.tokens:
                    self._meter.charge(cost)
                if not isinstance(fault, TransientError):
                    raise
                deadline = deadline or time.monotonic() + self._retry_seconds
                tries, billed = tries + 1, billed + bool(fault.tokens)
                wait = self._wait(fault, tries)
                if time.monotonic() + wait > deadline or billed >= _BILLED_TRIES:
                    gave_up = f"gave up after {text.count(tries, 'try', 'tries')}"
                    raise Outage(f"{fault} ({gave_up}). Run again to resume.") from None
                self._note(f"retrying in {text.duration(wait)} after: {fault}")
            self._sleep(wait)

    def close(self) -> None:
        if self._model:
            self._model.close()

    def _request(self, request: Request) -> Reply:
        with self._connecting:
            model = self._model = self._model or _connect(self.spec)
        self._note(f"request of {text.count(len(request.messages), 'message')}")
        started = clock.now()
        try:
            reply = model.reply(request)
        except json.JSONDecodeError as error:
            raise TransientError(f"{self.spec.id} sent broken JSON: {error}") from None
        if reply.ending == "done" and not reply.calls and not reply.text.strip():
            raise TransientError(f"{self.spec.id} sent an empty reply", reply.tokens)
        cost = price(self.spec, reply.tokens)
        self._meter.charge(cost, _action(reply))
        self._note(f"reply with tokens ({reply.tokens}) and dollars ({cost})")
        return reply.model_copy(update={"cost_usd": cost, "seconds": clock.now() - started})

    def _note(self, event: str) -> None:
        if _log.isEnabledFor(logging.INFO):
            spec = self.spec
            _log.info(text.printable(spec.redact(f"{spec.id} at {spec.endpoint}: {event}")))

    def _wait(self, fault: TransientError, tries: int) -> float:
        backoff = min(_LONGEST_WAIT, _FIRST_WAIT * 2.0 ** min(tries - 1, 10))
        # Jitter keeps workers from returning all at once.
        return max(fault.retry_after or 0, backoff * random.uniform(0.5, 1))

    def _sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._meter.approve()
            time.sleep(min(left, 1))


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
    if spec.provider == ANTHROPIC:
        from pytest_mka.models.anthropic_messages import AnthropicMessages

        return AnthropicMessages(spec)
    if spec.provider == OPENAI:
        from pytest_mka.models.openai_responses import OpenAIResponses

        return OpenAIResponses(spec)
    from pytest_mka.models.chat_completions import ChatCompletions

    return ChatCompletions(spec)
