"""One attempt's proxy: it admits each request, has it relayed, and accounts for it."""

import json
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx2
from pydantic_core import from_json

from pytest_mka.agents.proxy import routes
from pytest_mka.agents.proxy.gateway import Gateway
from pytest_mka.agents.proxy.progress import Progress, Refusal
from pytest_mka.agents.proxy.recorder import Recorder, storable
from pytest_mka.agents.proxy.relay import BrokenOff, Relay
from pytest_mka.agents.proxy.server import Exchange, serving
from pytest_mka.agents.proxy.wire import chat
from pytest_mka.agents.proxy.wire.base import MALFORMED, Asked, Received
from pytest_mka.common import clock, text
from pytest_mka.common.cancellation import end_if_cancelled
from pytest_mka.common.errors import MkaError, RunStopped
from pytest_mka.models import transport
from pytest_mka.models.client import action
from pytest_mka.models.errors import (
    FatalError,
    ModelError,
    Outage,
    RateLimited,
    lacks_model,
    lacks_route,
)
from pytest_mka.models.messages import Reply, ToolCall, new_call_id
from pytest_mka.models.prices import has_price, load_price_list, price
from pytest_mka.models.retrying import Retrier
from pytest_mka.records.spend import Tokens
from pytest_mka.store.transcript import Aside, Transcript

_LAST_REPLY_SECONDS = 30
_JSON = {"content-type": "application/json", "x-should-retry": "false"}


class _Abandoned(Exception):
    """Nobody waits for the reply any more."""


@contextmanager
def proxy(
    gateway: Gateway,
    listener: socket.socket,
    key: str | None,
    transcript: Transcript,
    progress: Progress,
) -> Iterator[None]:
    timeout = httpx2.Timeout(transport.REPLY_SECONDS, connect=transport.CONNECT_SECONDS)
    load_price_list(gateway.spec)
    with httpx2.Client(timeout=timeout, **transport.http_options(gateway.spec.base_url)) as http:
        session = _Session(gateway, http, key, Recorder(transcript, progress.stop), progress)
        try:
            with serving(listener, session.answer, gateway.spec.max_request_bytes):
                yield
            session.await_replies()
        finally:
            session.close()


class _Session:
    def __init__(
        self,
        gateway: Gateway,
        http: httpx2.Client,
        key: str | None,
        recorder: Recorder,
        progress: Progress,
    ) -> None:
        self._gateway = gateway
        self._http = http
        self._key = key
        self._recorder = recorder
        self._progress = progress
        self._open: list[Relay] = []
        self._change = threading.Condition()

    def answer(self, exchange: Exchange) -> None:
        if not self._is_let_in(exchange):
            _refuse(exchange, Refusal(401, "this is not the attempt's key."))
            return
        try:
            self._answer(exchange)
        except Exception as error:
            self._progress.stop(error)
        if not exchange.is_begun:
            try:
                self._progress.require_running()
            except Refusal as refusal:
                _refuse(exchange, refusal)

    def await_replies(self) -> None:
        """Those that the agent did not wait for are billed all the same."""
        deadline = clock.now() + _LAST_REPLY_SECONDS
        with self._change:
            while self._open and clock.now() < deadline:
                end_if_cancelled()
                self._change.wait(0.2)

    def close(self) -> None:
        for relay in list(self._open):
            self._recorder.reply(Reply(text="", ending="cut", model=relay.spec.id))
        self._recorder.close()

    def _is_let_in(self, exchange: Exchange) -> bool:
        given = (value.removeprefix("Bearer ") for _, value in exchange.headers + exchange.query)
        key = self._key
        return not key or any(v.isascii() and secrets.compare_digest(v, key) for v in given)

    def _answer(self, exchange: Exchange) -> None:
        with suppress(Refusal):
            self._progress.require_running()
            try:
                relay, asked = self._admit(exchange)
            except Refusal as refusal:
                self._recorder.aside(Aside(why=f"the proxy refused it: {refusal}"))
                self._progress.failed(refusal)
                _refuse(exchange, refusal)
                return
            if relay.route.reply:
                self._progress.take_turn()
                self._recorder.request(asked)
                self._take_turn(relay)
            else:
                self._count_tokens(relay)

    def _admit(self, exchange: Exchange) -> tuple[Relay, Asked]:
        gateway = self._gateway
        if exchange.method != "POST" or not (found := routes.find(gateway.spec, exchange.path)):
            asked_for = text.one_line(f"{exchange.method} {exchange.path}", 200)
            raise Refusal(404, f"{asked_for} is not a route of {gateway.spec.name}'s protocol.")
        if (content := exchange.body) is None:
            most = text.size(gateway.spec.max_request_bytes)
            raise Refusal(413, f"the request is over the limit of {most}.")
        route, model = found
        try:
            body = _parsed(content)
            asked = route.read(body)
            spec = gateway.model(text.one_line(model or body.get("model") or "", 200))
            asked.model(spec.id)
            is_chat = route is routes.CHAT_COMPLETIONS
            changed = chat.asking_for_usage(body, content) if is_chat else None
        except MALFORMED as error:
            raise Refusal(400, f"the request cannot be read: {error!r:.200}") from None
        if asked.web and not gateway.web:
            what = text.one_line(asked.web[0], 80)
            raise Refusal(403, f"the request uses the web ({what}), which needs --mka-web.")
        if body.get("background"):
            raise Refusal(403, "a background response cannot be metered. Leave `background` out.")
        if route.reply and gateway.has_budget and spec is not gateway.spec and not has_price(spec):
            raise RunStopped(
                f"the agent asked for {spec.id}, and --mka-budget needs its price. "
                "Define it with input_price and output_price in mka_models."
            )
        return Relay(self._http, spec, route, exchange, changed or content, bool(changed)), asked

    def _count_tokens(self, relay: Relay) -> None:
        """It is free, and agents do without it if it fails."""
        try:
            relay.send(lambda _: None)
        except ModelError as fault:
            _reject(relay, fault)

    def _take_turn(self, relay: Relay) -> None:
        gateway, progress = self._gateway, self._progress

        def before_sleep(seconds: float) -> None:
            if relay.exchange.is_abandoned:
                raise _Abandoned
            progress.require_running()
            if why := causes.pop("latest", None):
                progress.held_up(why)
            progress.excuse(clock.now(), clock.now() + seconds)

        def on_error(why: str, tokens: Tokens | None, cost_usd: float | None) -> None:
            causes["latest"] = why
            progress.excuse(relay.started, clock.now())
            self._recorder.aside(Aside(why=why, tokens=tokens, cost_usd=cost_usd))

        def settle(received: Received) -> None:
            retrier.answered()
            self._settle(relay, received)

        causes = {"latest": f"{relay.spec.id} is rate limited"}
        retrier = Retrier(relay.spec, gateway.meter, gateway.retry_seconds, before_sleep)
        with self._change:
            self._open.append(relay)
        try:
            retrier.persist(lambda: relay.send(settle), on_error)
        except _Abandoned:
            progress.return_turn()
        except ModelError as fault:
            progress.return_turn()
            if isinstance(fault, BrokenOff) and isinstance(fault.fault, RateLimited):
                retrier.pause(fault.fault.retry_after or 1)
            progress.failed(self._for_the_agent(relay, fault))
            _reject(relay, fault)
        finally:
            self._close(relay)

    def _for_the_agent(self, relay: Relay, fault: ModelError) -> MkaError:
        """Raises a fault that no agent can work around. It may do without a second model, or
        use another route."""
        is_second_model = relay.spec is not self._gateway.spec
        is_optional = is_second_model and (fault.status in (403, 404) or lacks_model(fault))
        if isinstance(fault, FatalError) and (is_optional or lacks_route(fault)):
            return ModelError(str(fault))
        if isinstance(fault, FatalError | Outage):
            raise fault
        return fault

    def _settle(self, relay: Relay, received: Received) -> None:
        calls = received.calls.values()
        reply = Reply(
            text=storable(received.text),
            calls=tuple(
                ToolCall(id=c.id or new_call_id(), name=c.name, arguments=storable(c.arguments))
                for c in calls
            ),
            ending=received.ending or "done",
            tokens=received.tokens,
            cost_usd=price(relay.spec, received.tokens, received.cached_for_an_hour),
            seconds=clock.now() - relay.started,
            model=relay.spec.id,
        )
        try:
            self._gateway.meter.charge(reply.cost_usd, action(reply))
        finally:
            self._recorder.reply(reply)
        self._progress.answered()
        self._close(relay)

    def _close(self, relay: Relay) -> None:
        with self._change:
            self._open = [each for each in self._open if each is not relay]
            self._change.notify_all()


def _parsed(content: bytes) -> Any:
    """The fast parser takes a tenth of the time. It refuses half a character, which an agent in
    JavaScript sends when it cuts a text short."""
    try:
        return from_json(content)
    except ValueError:
        return json.loads(content)


def _reject(relay: Relay, fault: ModelError) -> None:
    """In the provider's own words, by which an agent knows that its context is full."""
    if relay.rejection:
        relay.exchange.begin(relay.rejection[0], _JSON)
        relay.exchange.write(relay.rejection[1])
    elif not relay.exchange.is_begun:
        _refuse(relay.exchange, Refusal(fault.status or 400, fault.said))


def _refuse(exchange: Exchange, refusal: Refusal) -> None:
    """One body that the clients of all four protocols can read."""
    kind = "request_too_large" if refusal.status == 413 else "invalid_request_error"
    error = {"type": kind, "code": refusal.status, "message": f"pytest-mka: {refusal}"}
    exchange.begin(refusal.status, _JSON)
    exchange.write(json.dumps({"type": "error", "error": error}).encode())
