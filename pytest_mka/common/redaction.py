"""Keep secrets out of what is stored and shown."""

import os
import re
from collections.abc import Iterable

_SECRET_NAME = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


def redact(text: str, secrets: Iterable[str | None] = ()) -> str:
    """Blank out these, and the values of environment variables that are named like secrets."""
    named = (value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name))
    # Placeholders such as "x" or "test" would be found in ordinary words.
    for secret in (*(s for s in secrets if s and len(s) >= 6), *(s for s in named if len(s) >= 12)):
        text = text.replace(secret, "[redacted]")
    return text
