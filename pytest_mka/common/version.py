"""Which release this is."""

from functools import cache


@cache
def version() -> str:
    from importlib import metadata

    return metadata.version("pytest-mka")
