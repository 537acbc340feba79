"""A scripted stand-in for the Messages API.

A scenario is a list of assistant turns, served in order. A turn is a block or a list of blocks, and
a block is a string or `{"tool": name, "input": {...}}`.

To script subagents too, pass a dict of lanes. "main" is the main conversation; any other key
answers the conversation whose first user message contains it, so put it in the Agent call's prompt.

A turn that `refusal` made is answered with its HTTP status, whichever API is scripted.

A request with no tools (a title, say) uses no turn. A lane that has run out answers "ok".
"""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_USAGE = {"input_tokens": 10, "output_tokens": 50}
_NEWEST_MODELS = ("claude-fable", "claude-mythos", "claude-opus-5-5", "claude-sonnet-5-5")
_NO_FORCING = 'tool_choice: type "tool" and "any" are not supported for this model.'


def refusal(status, kind, message, headers=(), **more):
    error = {"type": kind, "message": message, **more}
    return {"status": status, "headers": dict(headers), "error": error}


class _Refused(Exception):
    """Its argument is what `refusal` returns."""


class ScriptedModel:
    """Serves one scenario on a free loopback port, and keeps what it was asked in `requests`."""

    def __init__(self, scenario):
        lanes = scenario if isinstance(scenario, dict) else {"main": scenario}
        self._lanes = {name: iter(turns) for name, turns in lanes.items()}
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, raw):
        """A JSON object, a list of events to stream, or None. Another API overrides this."""
        if not path.startswith("/v1/messages"):
            return None
        if "count_tokens" in path:
            return {"input_tokens": len(raw) // 4}
        body = json.loads(raw)
        is_forced = body.get("tool_choice", {}).get("type") in ("tool", "any")
        if is_forced and body["model"].startswith(_NEWEST_MODELS):
            raise _Refused(refusal(400, "invalid_request_error", _NO_FORCING))
        message = _message(self.next_turn(body, self._lane(body)), body["model"])
        return list(_events(message)) if body.get("stream") else message

    def next_turn(self, body, lane="main"):
        with self._lock:
            self.requests.append({"lane": lane, "body": body})
            turn = next(self._lanes.get(lane, iter(())), "ok")
        if isinstance(turn, dict) and turn.keys() == {"status", "headers", "error"}:
            raise _Refused(turn)
        return turn if isinstance(turn, list) else [turn]

    def _lane(self, body):
        if not body.get("tools"):
            return "side"
        first = json.dumps(next(sent for sent in body["messages"] if sent["role"] == "user"))
        return next((name for name in self._lanes if name != "main" and name in first), "main")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            answer = self.server.model.answer(self.path, raw)
        except _Refused as refused:
            self._refuse(**refused.args[0])
            return
        if answer is None:
            self.send_error(404)
            return
        is_stream = isinstance(answer, list)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("request-id", new_id("req"))
        self.end_headers()
        text = "".join(map(_frame, answer)) if is_stream else json.dumps(answer)
        self.wfile.write(text.encode())

    def _refuse(self, status, headers, error):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps({"type": "error", "error": error}).encode())

    def log_message(self, *args):
        pass


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _block(scripted):
    if isinstance(scripted, str):
        return {"type": "text", "text": scripted}
    name, arguments = scripted["tool"], scripted["input"]
    return {"type": "tool_use", "id": new_id("toolu"), "name": name, "input": arguments}


def _message(turn, model):
    content = [_block(scripted) for scripted in turn]
    calls_tool = any(block["type"] == "tool_use" for block in content)
    return {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if calls_tool else "end_turn",
        "stop_sequence": None,
        "usage": _USAGE,
    }


def _events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": _USAGE}
    yield {"type": "message_stop"}


def _frame(event):
    if "type" not in event:  # Chat completions have no named events.
        return f"data: {json.dumps(event)}\n\n"
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
