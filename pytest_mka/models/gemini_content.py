"""Gemini's own protocol, generateContent, streamed."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types
from google.genai._transformers import t_model

from pytest_mka.models import clouds, transport, usage
from pytest_mka.models.errors import (
    FatalError,
    TransientError,
    blocked,
    classify,
    error_from_response,
    unusable,
)
from pytest_mka.models.messages import (
    Prompt,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    encodable,
    merged,
    new_call_id,
)
from pytest_mka.models.spec import VERTEX, ModelSpec
from pytest_mka.records.spend import Tokens

_Json = dict[str, Any]
_ENDINGS: _Json = {
    "STOP": "done",
    **dict.fromkeys(["MAX_TOKENS", "CONTINUATION"], "cut"),
    **dict.fromkeys(["SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII"], "refused"),
}
_SAMPLING = {"top_p": "topP", "top_k": "topK"}
_VERSIONED = re.compile(r"(.*?)(?:/(v1(?:alpha|beta1?)?))?/*")


class GeminiContent:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._http = httpx2.Client(**transport.http_options(spec.base_url))
        self._http.event_hooks["request"].append(_limit_connecting)
        self._client = _open_client(spec, self._http)

    def reply(self, request: Request) -> Reply:
        """The SDK's public method converts to its types and back, which doubles our overhead."""
        received, api = _Received(), self._client._api_client
        with self._classifying(received):
            path = f"{t_model(api, self._spec.id)}:streamGenerateContent?alt=sse"
            for chunk in api.request_streamed("post", path, self._body(request)):
                received.add(json.loads(chunk.body or "{}"))
        return received.reply(self._spec)

    def probe(self) -> int | None:
        brief = types.HttpOptions(timeout=transport.PROBE_SECONDS * 1000)
        with self._classifying(_Received()):
            model = self._client.models.get(
                model=self._spec.id, config=types.GetModelConfig(http_options=brief)
            )
        return model.input_token_limit

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _classifying(self, received: "_Received") -> Iterator[None]:
        spec = self._spec
        try:
            yield
        except errors.APIError as error:
            said, response = str(error.details), error.response
            raise error_from_response(spec, error.code, said, response, received.tokens) from None
        except (httpx2.HTTPError, ValueError) as error:
            # The SDK wraps neither a fault of the network nor a reply that it cannot read.
            raise classify(
                spec, None, f"{type(error).__name__}: {error}", received.tokens
            ) from None

    def _body(self, request: Request) -> _Json:
        spec = self._spec
        generation: _Json = {_SAMPLING.get(name, name): v for name, v in spec.sampling.items()}
        if spec.max_output:
            generation["maxOutputTokens"] = spec.max_output
        if spec.effort:
            generation["thinkingConfig"] = {"thinkingLevel": spec.effort.upper()}
        declarations = [
            {"name": t.name, "description": t.description, "parametersJsonSchema": t.parameters}
            for t in request.tools
        ]
        body = {
            "systemInstruction": {"role": "user", "parts": [{"text": request.system}]},
            "tools": [{"functionDeclarations": declarations}],
            "contents": _history(request),
            "generationConfig": generation,
        }
        if not request.may_call:
            body["toolConfig"] = {"functionCallingConfig": {"mode": "NONE"}}
        return merged(body, spec.extra_body)


def _open_client(spec: ModelSpec, http: httpx2.Client) -> genai.Client:
    """All is stated, since the SDK would otherwise take it from the environment."""
    address = _VERSIONED.fullmatch(spec.url_without_query)
    assert address
    tls = {"verify": transport.tls_context()}
    options = types.HttpOptions(
        base_url=address[1],
        api_version=address[2] or ("v1beta1" if spec.provider == VERTEX else "v1beta"),
        headers=spec.request_headers(),
        timeout=transport.REPLY_SECONDS * 1000,
        httpx_client=http,
        # Its unused clients would each load the certificates again.
        client_args=tls,
        async_client_args=tls | {"ssl": tls["verify"]},
    )
    if spec.provider != VERTEX:
        return genai.Client(vertexai=False, api_key=spec.api_key() or "none", http_options=options)
    credentials, project = clouds.google_credentials(spec)
    return genai.Client(
        vertexai=True,
        credentials=credentials,
        project=project,
        location=spec.region,
        http_options=options,
    )


def _limit_connecting(request: httpx2.Request) -> None:
    """The SDK has one timeout, and would wait as long for a connection as for a reply."""
    timeouts = request.extensions["timeout"]
    timeouts["connect"] = min(timeouts["connect"], transport.CONNECT_SECONDS)


def _history(request: Request) -> list[_Json]:
    contents: list[_Json] = []
    calls: Iterator[_Json] = iter(())
    for message in request.messages:
        if isinstance(message, Reply):
            contents += message.native
            calls = (call for content in message.native for call in _calls(content["parts"]))
            continue
        if not contents or contents[-1]["role"] != "user":
            contents.append({"role": "user", "parts": []})
        parts = contents[-1]["parts"]
        if isinstance(message, ToolResult):
            parts.append({"functionResponse": _response(next(calls), message, request)})
        else:
            _add_prompt(parts, message)
    return contents


def _add_prompt(parts: list[_Json], prompt: Prompt) -> None:
    """A part of its own beside the results makes Gemini work worse, or answer nothing."""
    if parts and "functionResponse" in parts[-1]:
        response = parts[-1]["functionResponse"]["response"]
        [name] = response
        response[name] += f"\n\n{prompt.text}"
    else:
        parts.append({"text": prompt.text})


def _response(call: _Json, result: ToolResult, request: Request) -> _Json:
    response: _Json = {name: call[name] for name in ("id", "name") if name in call}
    response["response"] = {"error" if result.is_error else "output": result.text}
    if result.images:
        response["parts"] = [
            {"inlineData": {"mimeType": image.media_type, "data": request.base64_of(image)}}
            for image in result.images
        ]
    return response


def _calls(parts: list[_Json]) -> list[_Json]:
    return [part["functionCall"] for part in parts if "functionCall" in part]


class _Received:
    """A streamed reply so far."""

    def __init__(self) -> None:
        self._parts: list[_Json] = []
        self._reason = ""
        self._block = ""
        self.tokens: Tokens | None = None

    def add(self, chunk: object) -> None:
        if not isinstance(chunk, dict):
            raise ValueError(f"this is no part of a reply: {chunk}")
        self.tokens = usage.of_gemini(chunk.get("usageMetadata")) or self.tokens
        self._block = (chunk.get("promptFeedback") or {}).get("blockReason") or self._block
        for candidate in (chunk.get("candidates") or [])[:1]:
            self._reason = candidate.get("finishReason") or self._reason
            for part in (candidate.get("content") or {}).get("parts") or []:
                self._add_part({name: v for name, v in part.items() if v is not None})

    def _add_part(self, part: _Json) -> None:
        """An empty part may carry the signature. Without one, it is refused as history."""
        if "functionCall" in part:
            part["functionCall"]["args"] = part["functionCall"].get("args") or {}
        if part.get("text") or part.keys() - {"text", "thought"}:
            self._parts.append(encodable(part))

    def reply(self, spec: ModelSpec) -> Reply:
        if self._reason not in _ENDINGS:
            raise self._fault(spec)
        parts = self._parts
        return Reply(
            text="".join(part.get("text", "") for part in parts if not part.get("thought")),
            calls=tuple(
                ToolCall(
                    id=call.get("id") or new_call_id(),
                    name=call.get("name", ""),
                    arguments=json.dumps(call["args"], ensure_ascii=False),
                )
                for call in _calls(parts)
            ),
            ending=_ENDINGS[self._reason],
            native=({"role": "model", "parts": parts},) if parts else (),
            tokens=self.tokens,
        )

    def _fault(self, spec: ModelSpec) -> Exception:
        reason, tokens = self._reason, self.tokens
        if self._block or reason in ("MODEL_ARMOR", "ESCALATION"):
            return blocked(f"{spec.id} answered {self._block or reason}", tokens)
        if reason == "PUP_LIMITED_DISABLED":
            return FatalError(f"{spec.id} answered {reason}. Ask Google about the account.", tokens)
        why = f"{spec.id} did not finish its reply: {reason or 'the stream ended early'}"
        return unusable(spec, reason, tokens) or TransientError(why, tokens)
