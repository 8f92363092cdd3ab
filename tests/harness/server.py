"""A provider on loopback. It enforces the real ones' rules, and a script speaks for its model."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness.protocols import Chat, Messages, Responses
from harness.scripts import Refuse, finish, steps
from pytest_mka.records.spend import Tokens

KEY = "sk-test-7f3a9c1e5b2d4860"
USAGE = Tokens(input=1_000, cache_read=8_000, cache_write=1_000, output=500)
PROTOCOLS = {"messages": Messages(), "responses": Responses(), "completions": Chat()}


class Server:
    def __init__(self, script=None):
        self.script = script or steps(finish())
        self.usage = lambda seen: USAGE
        self.context = None
        """Tokens, if `usage` is to be held against a window."""
        self.keys = {KEY, "none"}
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

    def answer(self, protocol, content, headers):
        if (key := headers.get("authorization", "").removeprefix("Bearer ")) not in self.keys:
            raise Refuse(401, f"Incorrect API key provided: {key}", "authentication_error")
        try:
            if len(content) > protocol.max_bytes:
                raise Refuse(413, "Request exceeds the maximum size", "request_too_large")
            seen = protocol.read(json.loads(content))
            if len(seen.images) > protocol.max_images:
                raise Refuse(400, "too many images")
        except Refuse as violation:
            self.violations.append(violation.message)
            raise
        seen.headers = headers
        usage = self.usage(seen)
        if self.context and usage.prompt > self.context:
            raise protocol.overflow
        self.requests.append(seen)
        say = self.script(seen)
        if isinstance(say, Refuse):
            raise say
        return say, protocol.write(say, seen.body, usage)


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        provider, protocol = self.server.provider, PROTOCOLS[self.path.rpartition("/")[2]]
        length = int(self.headers["content-length"])
        if len(content := self.rfile.read(length)) < length:
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            say, reply = provider.answer(protocol, content, headers)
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
        else:
            stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in reply)
            self._send(200, stream, {"content-type": "text/event-stream"}, drops)

    def _send(self, status, text, headers, drops=False):
        content = text.encode()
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
