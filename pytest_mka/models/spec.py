"""Which model is meant: its id, endpoint, limits and prices."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from pytest_mka.common.limits import MB
from pytest_mka.common.redaction import redact
from pytest_mka.models.messages import Model


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str | None
    base_url_variable: str | None
    key_variables: tuple[str, ...]
    efforts: tuple[str, ...] | None
    """None where it depends on the model."""
    price_list: str | None
    """Its id in genai-prices. Resellers list the same models at other prices."""
    connect: Callable[[str], Model] | None = None
    """Makes a model from its id, for a provider of the user's."""


ANTHROPIC = Provider(
    "anthropic",
    "https://api.anthropic.com",
    "ANTHROPIC_BASE_URL",
    ("ANTHROPIC_API_KEY",),
    ("low", "medium", "high", "xhigh", "max"),
    "anthropic",
)
OPENAI = Provider(
    "openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), None, "openai"
)
GEMINI = Provider(
    "gemini",
    "https://generativelanguage.googleapis.com/v1beta/openai",
    None,
    ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    ("low", "medium", "high"),
    "google",
)
CHAT = Provider("chat", None, None, (), None, None)
PROVIDERS = {provider.name: provider for provider in (ANTHROPIC, OPENAI, GEMINI, CHAT)}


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
    base_url: str = ""
    api_key_env: str | None = None
    effort: str | None = None
    refused_efforts: tuple[str, ...] = ()
    adaptive_thinking: bool = False
    cache_ttl: str = "5m"
    prices: Prices | None = None

    @property
    def key_variables(self) -> tuple[str, ...]:
        return (self.api_key_env,) if self.api_key_env else self.provider.key_variables

    def api_key(self) -> str | None:
        """Read on demand, so that no object that may be printed or stored holds it."""
        keys = (os.environ.get(variable, "").strip() for variable in self.key_variables)
        return next(filter(None, keys), None)

    @property
    def endpoint(self) -> str:
        return without_secrets(self.base_url) if self.base_url else self.provider.name

    def redact(self, text: str) -> str:
        url = urlsplit(self.base_url)
        return redact(text, (self.api_key(), url.password, url.query))

    @property
    def identity(self) -> dict[str, str | int | None]:
        """All about the model that shapes its work. Its name, key and prices do not."""
        return {
            "provider": self.provider.name,
            "id": self.id,
            "endpoint": self.endpoint,
            "effort": self.effort,
            "context": self.context,
            "max_output": self.max_output,
            "max_images": self.max_images,
            "max_request_bytes": self.max_request_bytes,
        }
