"""Loading the certificates takes 50 ms, so the SDKs' clients share one TLS context."""

import os
import ssl
from functools import cache

import httpx2


def tls_context() -> ssl.SSLContext:
    return _context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _context(*settings: str | None) -> ssl.SSLContext:
    return httpx2.create_ssl_context()
