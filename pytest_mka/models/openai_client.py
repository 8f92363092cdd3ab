"""What the two protocols on the openai SDK share."""

from collections.abc import Mapping
from typing import Any

import openai

from pytest_mka.models.spec import OPENAI, ModelSpec
from pytest_mka.models.tls import tls_context
from pytest_mka.records.spend import Tokens

# A long unstreamed turn, or long reasoning, is silent for more than the default ten minutes.
_TIMEOUT = openai.Timeout(1_800, connect=20)


def open_client(spec: ModelSpec) -> openai.OpenAI:
    # Left to itself, the SDK would send the user's OpenAI key and account to any server.
    client = openai.OpenAI(
        api_key=spec.api_key() or "none",
        base_url=spec.base_url,
        max_retries=0,
        timeout=_TIMEOUT,
        http_client=openai.DefaultHttpxClient(verify=tls_context()),
    )
    if spec.provider != OPENAI:
        client.organization = client.project = None
    return client


def disjoint_tokens(prompt: int, details: Mapping[str, Any] | None, output: int) -> Tokens:
    """These protocols count cached tokens as part of the prompt's."""
    read = (details or {}).get("cached_tokens") or 0
    written = (details or {}).get("cache_write_tokens") or 0
    return Tokens(
        input=max(0, prompt - read - written), cache_read=read, cache_write=written, output=output
    )
