"""A provider on loopback. It enforces the real ones' rules, and a script speaks for its model."""

import base64
import json
import re
import struct
import threading
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness.protocols import Chat, GenerateContent, Messages, Responses
from harness.scripts import Refuse, finish, steps
from pytest_mka.records.spend import Tokens

KEY = "sk-test-7f3a9c1e5b2d4860"
USAGE = Tokens(input=1_000, cache_read=8_000, cache_write=1_000, output=500)
PROTOCOLS = {
    "messages": Messages(),
    "responses": Responses(),
    "completions": Chat(),
    "gemini": GenerateContent(),
}
_ROUTES = {
    "messages": "/messages|/invoke-with-response-stream|:streamRawPredict",
    "responses": "/responses",
    "completions": "/chat/completions",
    "gemini": r"/v1beta1?/.*models/[^/]+:streamGenerateContent",
}


class Server:
    def __init__(self, script=None):
        self.script = script or steps(finish())
        self.usage = lambda seen: USAGE
        self.context = None
        """Tokens, if `usage` is to be held against a window."""
        self.keys = {KEY, "none"}
        self.speaks = set(PROTOCOLS)
        self.describe = None
        """Answers a GET of a path with a body or a `Refuse`. Without it there is no such route."""
        self.probes = []
        self.requests = []
        self.violations = []
        self.crashes = []
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.provider = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    @property
    def conversations(self):
        """The first request of each."""
        return [seen for seen in self.requests if seen.turn == 0]

    @property
    def results(self):
        """The tool results of the latest request, as text."""
        return [result.text for result in self.requests[-1].results]

    def admit(self, headers):
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        signer = re.match(r"AWS4-HMAC-SHA256 Credential=([^/]+)", bearer)
        key = (
            signer[1] if signer else bearer or headers.get("x-goog-api-key", headers.get("api-key"))
        )
        if key not in self.keys:
            raise Refuse(401, f"Incorrect API key provided: {key}", "authentication_error")

    def answer(self, protocol, content, headers, path):
        self.admit(headers)
        try:
            if len(content) > protocol.max_bytes:
                raise Refuse(413, "Request exceeds the maximum size", "request_too_large")
            seen = protocol.read(json.loads(content))
            if len(seen.images) > protocol.max_images:
                raise Refuse(400, "too many images")
        except Refuse as violation:
            self.violations.append(violation.message)
            raise
        seen.headers, seen.path = headers, path
        usage = self.usage(seen)
        if self.context and usage.prompt > self.context:
            raise protocol.overflow
        self.requests.append(seen)
        say = self.script(seen)
        if isinstance(say, Refuse):
            raise say
        return say, protocol.write(say, seen.body, usage)


def _event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _aws_frame(event):
    """Bedrock's binary event format: lengths, headers and payload, with two checksums."""
    headers = b"".join(
        struct.pack(f">B{len(name)}sBH{len(value)}s", len(name), name, 7, len(value), value)
        for name, value in ((b":event-type", b"chunk"), (b":message-type", b"event"))
    )
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        provider = self.server.provider
        provider.probes.append(self.path)
        try:
            if provider.describe is None:
                raise Refuse(404, "Not Found")
            provider.admit({name.lower(): value for name, value in self.headers.items()})
            if isinstance(body := provider.describe(self.path), Refuse):
                raise body
        except Refuse as refusal:
            self._send(refusal.status, json.dumps(PROTOCOLS["responses"].error(refusal)), {})
        else:
            self._send(200, json.dumps(body), {})

    def do_POST(self):
        provider, path = self.server.provider, self.path.partition("?")[0]
        spoken = [name for name in provider.speaks if re.search(f"({_ROUTES[name]})$", path)]
        length = int(self.headers["content-length"])
        if len(content := self.rfile.read(length)) < length:
            self.close_connection = True
            return
        if not spoken:
            self._send(404, '{"detail": "Not Found"}', {})
            return
        protocol = PROTOCOLS[spoken[0]]
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            say, reply = provider.answer(protocol, content, headers, self.path)
        except Refuse as refusal:
            self._send(refusal.status, json.dumps(protocol.error(refusal)), refusal.headers)
        except Exception as crash:
            provider.crashes.append(crash)
            self._send(400, json.dumps(protocol.error(Refuse(400, f"the script: {crash!r}"))), {})
        else:
            self._reply(reply, drops=say.breaks == "drops")

    def _reply(self, reply, drops):
        if isinstance(reply, dict):
            self._send(200, json.dumps(reply), {}, drops)
        elif self.path.endswith("/invoke-with-response-stream"):
            kind = {"content-type": "application/vnd.amazon.eventstream"}
            self._send(200, b"".join(map(_aws_frame, reply)), kind, drops)
        else:
            stream = "".join(map(_event, reply))
            self._send(200, stream, {"content-type": "text/event-stream"}, drops)

    def _send(self, status, text, headers, drops=False):
        content = text if isinstance(text, bytes) else text.encode()
        self.send_response(status)
        length = str(len(content) + 100 * drops)
        for header in (
            {"content-type": "application/json", "content-length": length} | headers
        ).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)
        self.close_connection = drops

    def log_message(self, *_):
        pass
