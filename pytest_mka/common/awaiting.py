"""Users' functions may be async."""

import inspect
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor


def awaited(returned: object) -> object:
    if not inspect.isawaitable(returned):
        return returned
    import asyncio

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(_result(returned))
    # As in a notebook, whose loop cannot be entered again.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _result(returned)).result()


async def _result(awaitable: Awaitable[object]) -> object:
    return await awaitable
