"""What the two protocols on the openai SDK share."""

from typing import Any

import openai

from pytest_mka.models import clouds, transport
from pytest_mka.models.spec import AZURE, OPENAI, ModelSpec

_AZURE_VERSION = "2025-04-01-preview"


def open_client(spec: ModelSpec) -> openai.OpenAI:
    """Left to itself, the SDK would send the user's OpenAI key, account and headers anywhere."""
    key, headers = spec.api_key(), spec.request_headers()
    foreign = [] if spec.provider == OPENAI else transport.headers_in("OPENAI_CUSTOM_HEADERS")
    if spec.provider != AZURE and "authorization" in set(map(str.lower, foreign)) - set(
        map(str.lower, headers)
    ):
        headers["Authorization"] = f"Bearer {key or 'none'}"
    options: dict[str, Any] = {
        "max_retries": 0,
        "timeout": openai.Timeout(transport.REPLY_SECONDS, connect=transport.CONNECT_SECONDS),
        "default_headers": transport.overriding(foreign, openai.omit, headers),
        "http_client": openai.DefaultHttpxClient(**transport.http_options(spec.base_url)),
    }
    url = spec.url_without_query
    if spec.provider == AZURE:
        client: openai.OpenAI = _azure_client(spec, key, url.rstrip("/"), options)
    else:
        client = openai.OpenAI(api_key=key or "none", base_url=url, **options)
    if spec.provider != OPENAI:
        client.organization = client.project = None
    return client


def _azure_client(
    spec: ModelSpec, key: str | None, url: str, options: dict[str, Any]
) -> openai.AzureOpenAI:
    """What a command prints is a token from Entra, which goes in another header than a key."""
    if not key:
        options["azure_ad_token_provider"] = clouds.azure_tokens()
    else:
        options["azure_ad_token" if spec.api_key_command else "api_key"] = key
    version = spec.api_version or ("preview" if url.endswith("/v1") else _AZURE_VERSION)
    root = url if url.endswith(("/openai", "/v1")) else f"{url}/openai"
    return openai.AzureOpenAI(base_url=root, api_version=version, **options)
