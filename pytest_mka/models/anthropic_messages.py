"""Anthropic's Messages API."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import anthropic
import httpx2

from pytest_mka.models import clouds, transport, usage
from pytest_mka.models.errors import ContextOverflow, TransientError, classify, error_from_sdk
from pytest_mka.models.messages import (
    Message,
    Prompt,
    Reply,
    Request,
    ToolCall,
    encodable,
    parse_arguments,
    with_fields,
)
from pytest_mka.models.spec import ANTHROPIC, BEDROCK, ModelSpec
from pytest_mka.records.spend import Tokens

_MAX_OUTPUT = 32_000
_ENDINGS: dict[str, Any] = {"max_tokens": "cut", "refusal": "refused", "pause_turn": "paused"}
_DELTA_FIELDS = ("text", "thinking", "signature", "partial_json")


class AnthropicMessages:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._client = _open_client(spec)

    def reply(self, request: Request) -> Reply:
        received = _Received()
        try:
            with self._client.messages.create(**self._parameters(request), stream=True) as events:
                for event in events:
                    received.add(event.to_dict(warnings=False))
        except anthropic.APIError as error:
            raise error_from_sdk(self._spec, error, received.tokens) from None
        except httpx2.HTTPError as error:
            raise classify(self._spec, None, repr(error), received.tokens) from None
        return received.reply(self._spec)

    def probe(self) -> int | None:
        name, timeout = self._spec.id, transport.PROBE_SECONDS
        try:
            if not isinstance(self._client, anthropic.Anthropic):
                # The clouds describe no models, but counting is free too.
                hello: Any = [{"role": "user", "content": "Hello."}]
                self._client.messages.count_tokens(model=name, messages=hello, timeout=timeout)
                return None
            model = self._client.models.retrieve(name, timeout=timeout)
        except anthropic.APIError as error:
            raise error_from_sdk(self._spec, error) from None
        return getattr(model, "max_input_tokens", None)

    def close(self) -> None:
        self._client.close()

    def _parameters(self, request: Request) -> dict[str, Any]:
        spec = self._spec
        caching = {"type": "ephemeral", "ttl": spec.cache_ttl}
        history = _history(request)
        if request.shared:
            history[0]["content"][0]["cache_control"] = caching
        parameters: dict[str, Any] = {
            "model": spec.id,
            "max_tokens": spec.max_output or min(_MAX_OUTPUT, spec.context // 4),
            "system": request.system,
            "tools": [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in request.tools
            ],
            "cache_control": caching,
            # The SDK would walk the whole history against its types at every turn.
            "messages": [],
            "extra_body": {"messages": history},
        }
        if spec.adaptive_thinking:
            parameters["thinking"] = {"type": "adaptive", "display": "summarized"}
        if spec.effort:
            parameters["output_config"] = {"effort": spec.effort}
        if not request.may_call:
            parameters["tool_choice"] = {"type": "none"}
        return with_fields(parameters, spec.sampling, spec.extra_body)


def _open_client(
    spec: ModelSpec,
) -> "anthropic.Anthropic | anthropic.AnthropicBedrock | anthropic.AnthropicVertex":
    foreign = [] if spec.provider == ANTHROPIC else transport.headers_in("ANTHROPIC_CUSTOM_HEADERS")
    options: dict[str, Any] = {
        "base_url": spec.url_without_query,
        "max_retries": 0,
        "default_headers": transport.overriding(foreign, anthropic.omit, spec.request_headers()),
        "http_client": anthropic.DefaultHttpxClient(**transport.http_options(spec.base_url)),
    }
    if spec.provider == ANTHROPIC:
        return anthropic.Anthropic(api_key=spec.api_key(), **options)
    if spec.provider == BEDROCK:
        return anthropic.AnthropicBedrock(api_key=spec.api_key(), aws_region=spec.region, **options)
    credentials, project = clouds.google_credentials(spec)
    return anthropic.AnthropicVertex(
        credentials=credentials, project_id=project, region=spec.region or "global", **options
    )


def _history(request: Request) -> list[dict[str, Any]]:
    """All of a turn's results share one user message."""
    sent = [message for message in request.messages if not _is_blank(message)]
    return [
        {
            "role": "assistant" if is_reply else "user",
            "content": [block for message in messages for block in _blocks(message, request)],
        }
        for is_reply, messages in groupby(sent, lambda message: isinstance(message, Reply))
    ]


def _is_blank(message: Message) -> bool:
    return isinstance(message, Reply) and not any(map(_can_replay, message.native))


def _blocks(message: Message, request: Request) -> Iterable[dict[str, Any]]:
    if isinstance(message, Reply):
        return filter(_can_replay, message.native)
    if isinstance(message, Prompt):
        shared, own = request.shared_and_own(message)
        return [_text(shared), _text(own)] if shared else [_text(own)]
    sources = (
        {"type": "base64", "media_type": image.media_type, "data": request.base64_of(image)}
        for image in message.images
    )
    return [
        {
            "type": "tool_result",
            "tool_use_id": message.call_id,
            "content": [_text(message.text), *({"type": "image", "source": s} for s in sources)],
            "is_error": message.is_error,
        }
    ]


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text if text.strip() else "[no output]"}


class _Received:
    """A streamed message so far.

    The SDK's own accumulator guesses the end of cut tool arguments and raises on malformed ones.
    We need them as written, to tell the model.
    """

    def __init__(self) -> None:
        self._blocks: dict[int, dict[str, Any]] = {}
        self._usage: dict[str, Any] = {}
        self._stop_reason: str | None = None

    def add(self, event: dict[str, Any]) -> None:
        counts = event.get("message", event).get("usage") or {}
        self._usage |= {name: number for name, number in counts.items() if number is not None}
        if event["type"] == "content_block_start":
            self._blocks[event["index"]] = event["content_block"]
        elif event["type"] == "content_block_delta":
            block, delta = self._blocks[event["index"]], event["delta"]
            for name in _DELTA_FIELDS:
                if name in delta:
                    block[name] = (block.get(name) or "") + delta[name]
        elif event["type"] == "message_delta":
            self._stop_reason = event["delta"].get("stop_reason")

    @property
    def tokens(self) -> Tokens | None:
        return usage.of_messages(self._usage)

    def reply(self, spec: ModelSpec) -> Reply:
        if self._stop_reason == "model_context_window_exceeded":
            raise ContextOverflow(f"{spec.id} filled its context window", self.tokens)
        if self._stop_reason in (None, "schema_enforcement_failed"):
            why = self._stop_reason or "the stream ended early"
            raise TransientError(f"{spec.id} did not finish its reply: {why}", self.tokens)
        blocks = [encodable(block) for block in self._blocks.values() if _can_replay(block)]
        calls = [_take_call(block) for block in blocks if block["type"] == "tool_use"]
        return Reply(
            text="".join(block["text"] for block in blocks if block["type"] == "text"),
            calls=tuple(calls),
            ending=_ENDINGS.get(self._stop_reason or "", "done"),
            native=tuple(blocks),
            tokens=self.tokens,
        )


def _can_replay(block: dict[str, Any]) -> bool:
    """The API refuses blank text, and thinking that was cut before its signature."""
    needed = {"text": "text", "thinking": "signature"}.get(block["type"])
    return needed is None or bool((block.get(needed) or "").strip())


def _take_call(block: dict[str, Any]) -> ToolCall:
    arguments = block.pop("partial_json", None) or json.dumps(block.get("input") or {})
    block["input"] = parse_arguments(arguments) or {}
    return ToolCall(id=block["id"], name=block["name"], arguments=arguments)
