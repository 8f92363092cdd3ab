"""A session with one server, through the official SDK, for code that is not async."""

import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import wait
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from typing import IO, Any, TypeVar

import httpx2
import mcp
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from pytest_mka.agents.last_output import last_output
from pytest_mka.agents.mcp.settings import Server
from pytest_mka.common import limits
from pytest_mka.common.cancellation import end_if_cancelled
from pytest_mka.common.errors import MkaError
from pytest_mka.common.text import one_line

_Result = TypeVar("_Result")


class Connection:
    def __init__(
        self, server: Server, portal: BlockingPortal, client: mcp.Client, log: IO[str]
    ) -> None:
        self._server = server
        self._portal = portal
        self._client = client
        self._log = log
        self.version = client.server_info.version if client.server_info else None
        self.instructions = client.instructions

    def tools(self) -> list[types.Tool]:
        async def every_page() -> list[types.Tool]:
            page = await self._client.list_tools()
            found = list(page.tools)
            while page.next_cursor:
                page = await self._client.list_tools(cursor=page.next_cursor)
                found += page.tools
            return found

        return self._run(every_page)

    def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """A server that refuses a call tells the model. One that is gone is an error."""

        async def called() -> types.CallToolResult:
            try:
                return await self._client.call_tool(tool, arguments)
            except mcp.MCPError as error:
                if error.code in (types.CONNECTION_CLOSED, types.INTERNAL_ERROR):
                    raise
                return types.CallToolResult(
                    content=[types.TextContent(text=error.message)], is_error=True
                )

        return self._run(called)

    def _run(self, work: Callable[[], Awaitable[_Result]]) -> _Result:
        running = self._portal.start_task_soon(work)
        try:
            while not wait([running], 0.2).done:
                end_if_cancelled()
        finally:
            running.cancel()
        with _explaining(self._server, self._log):
            return running.result()


@contextmanager
def connected(server: Server) -> Iterator[Connection]:
    with tempfile.TemporaryFile("w+", errors="replace") as log, start_blocking_portal() as portal:
        session = ExitStack()
        with _explaining(server, log):
            client = session.enter_context(portal.wrap_async_context_manager(_client(server, log)))
        try:
            yield Connection(server, portal, client, log)
        finally:
            # Our own errors stay out of the SDK, which would wrap them in groups.
            with suppress(Exception):
                session.close()


@asynccontextmanager
async def _client(server: Server, log: Any) -> AsyncIterator[mcp.Client]:
    written, filled = server.written, server.filled
    headers = {name: filled(value) for name, value in written.headers.items()}
    async with AsyncExitStack() as stack:
        if written.command:
            parameters = mcp.StdioServerParameters(
                command=filled(written.command),
                args=list(map(filled, written.args)),
                env={name: filled(value) for name, value in written.env.items()},
                cwd=server.file.parent,
            )
            transport = mcp.stdio_client(parameters, log)
        elif written.type == "sse":
            transport = sse_client(filled(written.url), headers)
        else:
            http = httpx2.AsyncClient(headers=headers, timeout=2 * limits.COMMAND_SECONDS)
            await stack.enter_async_context(http)
            transport = streamable_http_client(filled(written.url), http_client=http)
        client = mcp.Client(transport, read_timeout_seconds=limits.COMMAND_SECONDS)
        yield await stack.enter_async_context(client)


@contextmanager
def _explaining(server: Server, log: IO[str]) -> Iterator[None]:
    try:
        yield
    except MkaError:
        raise
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        log.seek(0)
        said = one_line(server.redact(str(cause) or repr(cause)))
        printed = server.redact(log.read()).strip()
        raise MkaError(
            f"the MCP server {server.name} failed: {said.rstrip('.')}. "
            f"Check the server, and its settings in {server.file}."
            + (f" {last_output(printed)}" if printed else "")
        ) from None
