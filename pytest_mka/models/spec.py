"""Which model is meant: its id, endpoint, limits and prices."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pytest_mka.common.limits import MB
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import digest
from pytest_mka.models.key_command import key_command
from pytest_mka.models.messages import Model


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str | None
    base_url_variable: str | None
    key_variables: tuple[str, ...]
    price_list: str | None
    """Its id in genai-prices. Resellers list the same models at other prices."""
    connect: Callable[[str], Model] | None = None
    """Makes a model from its id, for a provider of the user's."""


ANTHROPIC = Provider(
    "anthropic",
    "https://api.anthropic.com",
    "ANTHROPIC_BASE_URL",
    ("ANTHROPIC_API_KEY",),
    "anthropic",
)
OPENAI = Provider(
    "openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), "openai"
)
GEMINI = Provider(
    "gemini",
    "https://generativelanguage.googleapis.com",
    None,
    ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "google",
)
CHAT = Provider("chat", None, None, (), None)
BEDROCK = Provider(
    "bedrock", None, "ANTHROPIC_BEDROCK_BASE_URL", ("AWS_BEARER_TOKEN_BEDROCK",), "aws"
)
VERTEX = Provider("vertex", None, None, (), "google")
AZURE = Provider("azure", None, "AZURE_OPENAI_ENDPOINT", ("AZURE_OPENAI_API_KEY",), "azure")
CLOUDS = (BEDROCK, VERTEX, AZURE)
"""These have a sign-in of their own, so they need no key."""
PROVIDERS = {provider.name: provider for provider in (ANTHROPIC, OPENAI, GEMINI, CHAT, *CLOUDS)}

_SECRET = re.compile("key|token|secret|password", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def without_secrets(url: str) -> str:
    """A password or a key may be written into an address."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


@dataclass(frozen=True)
class Prices:
    """Dollars per million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float


@dataclass(frozen=True)
class ModelSpec:
    """The default limits are cautious ones, for models that we know nothing about."""

    name: str
    provider: Provider
    id: str
    context: int = 128_000
    max_output: int | None = None
    max_images: int = 100
    max_request_bytes: int = 20 * MB
    base_url: str = field(default="", repr=False)
    api_key_env: str | None = None
    effort: str | None = None
    efforts: tuple[str, ...] = ()
    """All that it takes, if we know them."""
    refused_efforts: tuple[str, ...] = ()
    adaptive_thinking: bool = False
    cache_ttl: str = "5m"
    prices: Prices | None = None
    is_context_known: bool = False
    output_asked_for: int | None = None
    """Less than `max_output`, where asking for more counts against a rate limit."""
    api_key_command: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """As written, with `${VARIABLE}` for what the environment holds."""
    sampling: Mapping[str, float] = field(default_factory=dict)
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)
    protocol: str | None = None
    region: str | None = None
    project: str | None = None
    api_version: str | None = None

    @property
    def is_gemini(self) -> bool:
        return self.provider == GEMINI or (self.provider == VERTEX and "claude" not in self.id)

    @property
    def url_without_query(self) -> str:
        """Paths are appended to it, and the HTTP client adds the query after them."""
        return self.base_url.partition("?")[0]

    @property
    def is_at_own_address(self) -> bool:
        return self.endpoint == self.provider.base_url

    @property
    def key_variables(self) -> tuple[str, ...]:
        return (self.api_key_env,) if self.api_key_env else self.provider.key_variables

    def api_key(self) -> str | None:
        """Read on demand, so that no object that may be printed or stored holds it."""
        if self.api_key_command:
            return key_command(self.api_key_command).key()
        return self.key_in_environment()

    @property
    def lacks_key(self) -> bool:
        signs_in = self.api_key_command or (self.provider in CLOUDS and not self.api_key_env)
        return bool(self.key_variables) and not (signs_in or self.key_in_environment())

    def key_in_environment(self) -> str | None:
        keys = (os.environ.get(variable, "").strip() for variable in self.key_variables)
        return next(filter(None, keys), None)

    @property
    def header_variables(self) -> list[str]:
        return [name for value in self.headers.values() for name in _VARIABLE.findall(value)]

    def request_headers(self) -> dict[str, str]:
        return {
            name: _VARIABLE.sub(lambda found: os.environ.get(found[1], "").strip(), value)
            for name, value in self.headers.items()
        }

    @property
    def endpoint(self) -> str:
        return without_secrets(self.base_url) if self.base_url else self.provider.name

    def redact(self, text: str) -> str:
        url = urlsplit(self.base_url)
        issued = key_command(self.api_key_command).issued if self.api_key_command else []
        headers = self.request_headers().values()
        secrets = [
            *(self.key_in_environment(), url.password, url.query, *issued),
            *(word for value in headers for word in (value, *value.split()[1:])),
            *(os.environ.get(name, "").strip() for name in self.header_variables),
            *(v for k, v in parse_qsl(url.query) if k != "api-version"),
            *(v for k, v in self.extra_body.items() if isinstance(v, str) and _SECRET.search(k)),
        ]
        return redact(text, secrets)

    @property
    def identity(self) -> dict[str, str | float | None]:
        """All about the model that shapes its work. Its name, key, headers and prices do not.

        A setting that later releases added is left out until it is set, so that keys keep their
        values. Extra fields may hold a secret, so only their digest is here."""
        return {
            "provider": self.provider.name,
            "id": self.id,
            "endpoint": self.endpoint,
            "effort": self.effort,
            "context": self.context,
            "max_output": self.max_output,
            "max_images": self.max_images,
            "max_request_bytes": self.max_request_bytes,
            **self.sampling,
            **({"extra_body": digest(self.extra_body)} if self.extra_body else {}),
        }
