# mypy: disable-error-code="import-not-found"
"""Our model layer, as a client for Stirrup."""

import uuid
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from stirrup.core import models as stirrup
from stirrup.core.exceptions import ContextOverflowError
from stirrup.prompts import MESSAGE_SUMMARIZER

from pytest_mka.agents.stirrup.replay import NO_SUMMARY, OVERFLOW, Replay
from pytest_mka.loop.conversation import Ending
from pytest_mka.models.client import Client
from pytest_mka.models.errors import ADVICE_TRIES, ContextOverflow, UnusableReply
from pytest_mka.models.messages import Message, Prompt, Reply, Request, ToolResult, ToolSchema
from pytest_mka.records.spend import Tokens
from pytest_mka.store.transcript import Aside, Restart, Start

_TOLD = "The model was told: "
_BLANK_SUMMARY = "No summary could be made. Your files show how far you got."


class Ended(Exception):
    """An ending that Stirrup's loop does not know."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class ModelBridge:
    """Stirrup decides which turns a request holds. Each is sent as we stored it, since its own
    messages have no room for what a provider must get back untouched."""

    def __init__(self, client: Client, replay: Replay, seconds: float) -> None:
        self.model_slug = client.spec.id
        self.context_window_tokens = client.spec.context
        self._client = client
        self._replay = replay
        self._seconds = seconds
        self._schemas: list[ToolSchema] = []
        self._turns: list[tuple[Reply, list[ToolResult]]] = []

    async def generate(
        self, messages: list[stirrup.ChatMessage], tools: dict[str, Any]
    ) -> stirrup.AssistantMessage:
        if not self._schemas:
            self._begin(messages, tools)
        last = messages[-1]
        if isinstance(last, stirrup.UserMessage) and _text(last).startswith(MESSAGE_SUMMARIZER):
            return self._summary(messages, is_last_try=not tools)
        return self._turn(messages)

    def add_result(self, result: ToolResult) -> None:
        """Stirrup runs `finish` last, but providers want results in the order of the calls."""
        reply, results = self._turns[-1]
        results.append(result)
        ids = [call.id for call in reply.calls]
        results.sort(key=lambda result: ids.index(result.call_id))

    def _begin(self, messages: Sequence[stirrup.ChatMessage], tools: dict[str, Any]) -> None:
        """Signatures cover the tools, so these are sent even when Stirrup withholds them."""
        self._schemas = [
            ToolSchema(tool.name, tool.description, tool.parameters.model_json_schema())
            for tool in tools.values()
        ]
        system, brief = map(_text, messages)
        start = Start(conversation=uuid.uuid4().hex, system=system, text=brief)
        self._start = self._replay.take(Start) or self._replay.record(start)

    def _turn(self, messages: Sequence[stirrup.ChatMessage]) -> stirrup.AssistantMessage:
        for message in reversed(list(takewhile(_is_reminder, reversed(messages[2:])))):
            if not self._replay.take(Prompt):
                self._replay.record(Prompt(text=_text(message)))
        reply = self._stored(Reply) or self._replay.record(self._ask(messages))
        assert isinstance(reply, Reply)
        if reply.ending == "refused":
            raise Ended("refused")
        self._turns.append((reply, []))
        calls = [
            stirrup.ToolCall(tool_call_id=call.id, name=call.name, arguments=call.arguments)
            for call in reply.calls
        ]
        tokens = reply.tokens or Tokens()
        return stirrup.AssistantMessage(
            id=str(len(self._turns) - 1),
            blocks=[stirrup.TextBlock(text=reply.text), *calls],
            token_usage=stirrup.TokenUsage(input=tokens.prompt, answer=tokens.output),
        )

    def _summary(
        self, messages: Sequence[stirrup.ChatMessage], *, is_last_try: bool
    ) -> stirrup.AssistantMessage:
        entry = self._stored(Restart)
        if entry is None:
            reply = self._ask(messages)
            summary = reply.text.strip() or _BLANK_SUMMARY * is_last_try
            tokens, cost = reply.tokens, reply.cost_usd
            entry = self._replay.record(
                Restart(summary=summary, tokens=tokens, cost_usd=cost, seconds=reply.seconds)
                if summary
                else Aside(why=NO_SUMMARY, tokens=tokens, cost_usd=cost)
            )
        if isinstance(entry, Restart):
            return stirrup.AssistantMessage(blocks=[stirrup.TextBlock(text=entry.summary)])
        return stirrup.AssistantMessage(blocks=[])

    def _stored(self, kind: type[Reply | Restart]) -> Reply | Restart | Aside | None:
        entry: Reply | Restart | Aside | None = self._replay.take(kind, Aside)
        if isinstance(entry, Aside) and entry.why == OVERFLOW:
            raise ContextOverflowError(OVERFLOW)
        return entry

    def _ask(self, messages: Sequence[stirrup.ChatMessage]) -> Reply:
        """Stirrup never sees a reply that the provider withheld, nor our advice about it."""
        for _ in range(ADVICE_TRIES):
            try:
                return self._ask_once(messages)
            except UnusableReply as fault:
                self._replay.transcript.append(Aside(why=_TOLD + fault.advice))
        return self._ask_once(messages)

    def _ask_once(self, messages: Sequence[stirrup.ChatMessage]) -> Reply:
        transcript, start = self._replay.transcript, self._start

        def note(why: str, tokens: Tokens | None, cost_usd: float | None) -> None:
            transcript.append(Aside(why=why, tokens=tokens, cost_usd=cost_usd))

        if transcript.seconds >= self._seconds:
            raise Ended("time-limit")
        history = list(self._history(messages))
        request = Request(
            start.conversation, start.system, self._schemas, history, transcript.base64_of
        )
        try:
            self._require_fit(history)
            return self._client.reply(request, on_error=note)
        except ContextOverflow as overflow:
            self._replay.note_overflow()
            raise ContextOverflowError(str(overflow)) from None

    def _history(self, messages: Sequence[stirrup.ChatMessage]) -> Iterator[Message]:
        advice = self._advice()
        for message in messages:
            if isinstance(message, stirrup.UserMessage):
                yield Prompt(text=_text(message))
            elif isinstance(message, stirrup.AssistantMessage):
                reply, results = self._turns[int(message.id)]
                yield from advice[int(message.id)]
                yield reply
                yield from results
        yield from advice[-1]

    def _advice(self) -> list[list[Prompt]]:
        """What came before each stored reply, which its signature covers, and what is pending."""
        advice: list[list[Prompt]] = [[]]
        for entry in self._replay.transcript.entries:
            if isinstance(entry, Aside) and entry.why.startswith(_TOLD):
                advice[-1].append(Prompt(text=entry.why.removeprefix(_TOLD)))
            elif isinstance(entry, Reply):
                advice.append([])
            elif isinstance(entry, Restart):
                advice[-1].clear()
        return advice

    def _require_fit(self, history: Sequence[Message]) -> None:
        """Stirrup watches tokens itself, and leaves the other limits to its client."""
        spec = self._client.spec
        images = [image for m in history if isinstance(m, ToolResult) for image in m.images]
        size = sum(len(message.model_dump_json().encode()) for message in history)
        size += sum(image.size * 4 // 3 for image in images)
        if len(images) > spec.max_images or size > spec.max_request_bytes:
            raise ContextOverflow(f"the request has more images or bytes than {spec.id} takes")


def _is_reminder(message: stirrup.ChatMessage) -> bool:
    return type(message) in (stirrup.UserMessage, stirrup.TurnWarningMessage)


def _text(message: Any) -> str:
    return str(message.content)
