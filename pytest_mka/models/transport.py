"""How the SDKs' clients reach a server."""

import os
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2

# A long unstreamed turn, or long reasoning, is silent for more than the usual ten minutes.
REPLY_SECONDS = 1_800
CONNECT_SECONDS = 20
PROBE_SECONDS = 10

_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 60, "TCP_KEEPCNT": 5}


def http_options(base_url: str) -> dict[str, Any]:
    """For an `httpx2.Client`. A transport of our own would lose the environment's proxies."""
    query = dict(parse_qsl(urlsplit(base_url).query, keep_blank_values=True))

    def prepare(request: httpx2.Request) -> None:
        request.extensions["trace"] = _keep_alive
        if query and request.url.host == urlsplit(base_url).hostname:
            request.url = request.url.copy_merge_params(query)

    return {
        "verify": tls_context(),
        "event_hooks": {"request": [prepare]},
        "limits": httpx2.Limits(max_connections=None, max_keepalive_connections=100),
    }


def tls_context() -> ssl.SSLContext:
    return _tls_context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


def headers_in(variable: str) -> list[str]:
    """The names of the headers that an SDK reads from there, and would send to any server."""
    lines = os.environ.get(variable, "").split("\n")
    return [line.partition(":")[0].strip() for line in lines if ":" in line]


def overriding(names: list[str], omit: object, headers: Mapping[str, str]) -> dict[str, Any]:
    """These headers, and `omit` for the other names. An SDK tells names apart by their case."""
    wanted = {name.lower(): value for name, value in headers.items()}
    return {name: wanted.get(name.lower(), omit) for name in names} | {
        name: value for name, value in headers.items() if name.lower() not in map(str.lower, names)
    }


def _keep_alive(event: str, facts: Mapping[str, Any]) -> None:
    """A NAT drops a connection that is silent for a few minutes, and the reply with it."""
    if not event.endswith("connect_tcp.complete"):
        return
    connection = facts["return_value"].get_extra_info("socket")
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEP_ALIVE.items():
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


@cache
def _tls_context(*settings: str | None) -> ssl.SSLContext:
    """Loading the certificates takes 50 ms, so all clients share them."""
    return httpx2.create_ssl_context()
