"""A language model on loopback that records what VS Code's Chat sends it."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

NAME = "Loopback"
REPLY = "The model has read it."

# Chat puts the user's message between these tags, after its own context.
_USER_REQUEST = re.compile(r"<userRequest>\n(.*)\n</userRequest>", re.DOTALL)


class Model(ThreadingHTTPServer):
    """Speaks the Chat Completions API. Clear `may_reply` to keep Chat waiting."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []
        self.may_reply = threading.Event()
        self.may_reply.set()

    @property
    def variables(self):
        """The environment for `launch`. As a proxy, this server refuses Chat's other traffic."""
        proxy = f"http://127.0.0.1:{self.server_port}"
        return {"https_proxy": proxy, "no_proxy": "127.0.0.1"}

    def messages(self):
        """Return the user's message in each request, leaving out Chat's own requests."""
        last = (_text(request["messages"][-1]) for request in self.requests)
        return [found[1] for found in map(_USER_REQUEST.search, last) if found]


@contextmanager
def serve_model(box):
    """Serve a model and add it to the sandbox's VS Code profile. Enter this before `launch`."""
    with Model() as model:
        entry = {
            "id": "loopback",
            "name": NAME,
            "url": f"http://127.0.0.1:{model.server_port}/v1/chat/completions",
            "toolCalling": True,
            "vision": False,
            "maxInputTokens": 128_000,
            "maxOutputTokens": 1000,
        }
        group = {"name": NAME, "vendor": "customendpoint", "models": [entry]}
        box.write({"/data/User/chatLanguageModels.json": json.dumps([group])})
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.may_reply.set()
            model.shutdown()


def select_model(code):
    """Make Chat use the model. A new profile loads no provider until its models are listed."""
    code.run("Manage Language Models")
    expect(code.page.locator(".interactive-input-part").first).to_contain_text(NAME)
    code.page.locator(".monaco-modal-editor-block").get_by_role(
        "button", name="Close"
    ).first.click()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.may_reply.wait()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for delta, finish in (({"role": "assistant", "content": REPLY}, None), ({}, "stop")):
            choice = {"index": 0, "delta": delta, "finish_reason": finish}
            chunk = {"id": "reply", "object": "chat.completion.chunk", "choices": [choice]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        """Keep the access log out of the tests' output."""


def _text(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
