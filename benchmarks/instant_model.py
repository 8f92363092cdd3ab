"""A server of Chat Completions and Gemini's protocol. It checks nothing, to measure its client."""

import json
import re
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Call = tuple[str, dict[str, object]]


class InstantModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, call_for_turn: Callable[[int], Call], delay: float = 0) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.call_for_turn = call_for_turn
        self.delay = delay
        self.arrivals: list[float] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def milliseconds_a_turn(self) -> float:
        """From one request to the next, so start-up is left out."""
        return 1000 * (self.arrivals[-1] - self.arrivals[0]) / (len(self.arrivals) - 1)


def _chat(turn: int, name: str, arguments: object) -> object:
    function = {"name": name, "arguments": json.dumps(arguments)}
    calls = [{"id": f"call_{turn}", "type": "function", "function": function}]
    message = {"role": "assistant", "content": "Next.", "tool_calls": calls}
    return {
        "id": "reply",
        "object": "chat.completion",
        "created": 0,
        "model": "instant",
        "choices": [{"index": 0, "finish_reason": "tool_calls", "message": message}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010},
    }


def _native(turn: int, name: str, arguments: object) -> object:
    call = {"id": f"call_{turn}", "name": name, "args": arguments}
    content = {"role": "model", "parts": [{"text": "Next."}, {"functionCall": call}]}
    return {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 10},
    }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: InstantModel

    def do_GET(self) -> None:
        """The free probe before a run: a list of models, which may be empty."""
        self._send(b'{"object": "list", "data": []}')

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.arrivals.append(time.perf_counter())
        time.sleep(self.server.delay)
        last = re.match(rb"call_(\d+)", body[body.rfind(b'"call_') + 1 :][:12])
        turn = int(last[1]) + 1 if last else 0
        name, arguments = self.server.call_for_turn(turn)
        if "streamGenerateContent" in self.path:
            content = f"data: {json.dumps(_native(turn, name, arguments))}\n\n".encode()
        else:
            content = json.dumps(_chat(turn, name, arguments)).encode()
        self._send(content)

    def _send(self, content: bytes) -> None:
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass
