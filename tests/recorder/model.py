"""A language model on loopback that keeps each request and answers "ok"."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_USAGE = {"input_tokens": 1, "output_tokens": 1}
_MESSAGE = {"id": "m", "type": "message", "role": "assistant"}
_CHUNK = {"id": "c", "object": "chat.completion.chunk", "model": "mock", "created": 0}

# The events of a streamed reply in each API, by the end of its path.
_REPLIES = {
    "/messages": [
        {
            "type": "message_start",
            "message": {**_MESSAGE, "model": "mock", "content": [], "usage": _USAGE},
        },
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "ok"}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": _USAGE},
        {"type": "message_stop"},
    ],
    "/responses": [
        {"type": "response.created", "response": {"id": "r"}},
        {
            "type": "response.output_item.done",
            "item": {**_MESSAGE, "content": [{"type": "output_text", "text": "ok"}]},
        },
        {"type": "response.completed", "response": {"id": "r"}},
    ],
    "/chat/completions": [
        {**_CHUNK, "choices": [{"index": 0, "delta": {"role": "assistant", "content": "ok"}}]},
        {**_CHUNK, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
        "[DONE]",
    ],
    ":streamGenerateContent": [
        {
            "candidates": [
                {"content": {"role": "model", "parts": [{"text": "ok"}]}, "finishReason": "STOP"}
            ]
        }
    ],
}


class Model(ThreadingHTTPServer):
    """Speaks the APIs of Anthropic, OpenAI (Responses and Chat Completions) and Gemini."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []


@contextmanager
def serve_model():
    with Model() as model:
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


def texts(content):
    """Return the text blocks of a message's content, which may be one plain string."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in content if "text" in part]


def user_texts(messages):
    return [text for one in messages if one.get("role") == "user" for text in texts(one["content"])]


def latest_texts(messages):
    """Return the user's text blocks since the model's last reply."""
    replies = [at for at, one in enumerate(messages) if one.get("role") == "assistant"]
    return user_texts(messages[replies[-1] if replies else 0 :])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        events = next((events for end, events in _REPLIES.items() if path.endswith(end)), None)
        if events is None:
            self.send_error(404)
            return
        self.server.requests.append(json.loads(body))
        reply = "".join(map(_frame, events)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *arguments):
        """Keep the recorder's output to its findings."""


def _frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
