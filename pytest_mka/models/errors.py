"""What a provider's error means for the run."""

import re
import time
from email.utils import parsedate_to_datetime
from typing import Any

from pytest_mka.common.errors import MkaError, RunStopped
from pytest_mka.common.text import one_line
from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.spend import Tokens


class ModelError(MkaError):
    """The provider rejected this request. Other attempts may still succeed."""

    def __init__(self, message: str, tokens: Tokens | None = None) -> None:
        super().__init__(message)
        self.tokens = tokens
        """What the provider said that it used all the same."""


class TransientError(ModelError):
    """The same request may succeed later."""

    retry_after: float | None = None


class Outage(ModelError):
    """Transient faults outlasted our patience."""


class ContextOverflow(ModelError):
    """The request has too many tokens, images or bytes."""


class FatalError(ModelError, RunStopped):
    """No request to this model can succeed until the user acts."""


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


_BAD_KEY = _any_of("api[ _]key[ _](not valid|invalid|expired)", "authentication_error")
_NO_MONEY = _any_of(
    "insufficient_quota",
    "credit[ _]balance",
    "spend_limit",
    "billing_(error|hard_limit|not_active)",
    "specified .*usage limits",
    # Gemini words its daily quota like its rate limit, but for the quota's id.
    r"quotaId\W+\w*PerDay",
)
_NO_MODEL = _any_of("model_not_found", "model .{0,80}(does not exist|not found)")
_NO_VISION = _any_of("image input is not supported", "not a multimodal model", "support image")
_OVERFLOW = _any_of(
    "prompt is too long",
    "context_length_exceeded",
    "exceeds the maximum number of tokens",
    "exceed_context_size",
    "context size has been exceeded",
    "maximum context length",
    "max_tokens must be at least 1",
    "no user query found",
    "too (many|much) (images|media)",
    "maximum number of images",
    r"at most \d+ image",
    "payload size exceeds",
)
_REJECTED = _any_of("invalid_request", "invalid_prompt", "invalid_image")


def error_from_sdk(spec: ModelSpec, error: Any, tokens: Tokens | None = None) -> ModelError:
    """Both SDKs' errors have a body, and those with a response have a status and headers."""
    cause = f" ({error.__cause__})" if error.__cause__ else ""
    said = str(error.body) if error.body else f"{error}{cause}"
    fault = classify(spec, getattr(error, "status_code", None), said, tokens)
    if isinstance(fault, TransientError) and hasattr(error, "response"):
        fault.retry_after = _seconds(error.response.headers.get("retry-after", ""))
    return fault


def classify(
    spec: ModelSpec, status: int | None, said: str, tokens: Tokens | None = None
) -> ModelError:
    """Errors in mid-stream have no status, or 200, so their words count too."""
    status = None if status == 200 else status
    heading = f"{spec.id} at {spec.endpoint}" + (f" answered {status}" if status else " failed")
    message = f"{heading}: {one_line(spec.redact(said), 600)}"
    if hint := _hint(spec, status, said):
        return FatalError(f"{message}. {hint}", tokens)
    if status == 413 or _OVERFLOW.search(said):
        return ContextOverflow(message, tokens)
    if status is None:
        return (ModelError if _REJECTED.search(said) else TransientError)(message, tokens)
    is_transient = status in (408, 409, 429) or status >= 500
    return (TransientError if is_transient else ModelError)(message, tokens)


def _hint(spec: ModelSpec, status: int | None, said: str) -> str | None:
    if status == 402 or _NO_MONEY.search(said):
        return "Add credit or raise the account's limit."
    if status in (401, 403) or _BAD_KEY.search(said):
        if not spec.key_variables:
            return "Name the variable that holds its key with `api_key_env=` in mka_models."
        return f"Check the key in {spec.key_variables[0]}."
    if status == 404 or _NO_MODEL.search(said):
        return "Check the model's id and the base URL."
    if _NO_VISION.search(said):
        return "Use a model that takes images. An agent can also run with --mka-no-vision."
    return None


def _seconds(retry_after: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None
