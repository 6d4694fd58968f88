"""Running a custom command in a child process. Reached only when the user has given trust."""

import json
import os
import shutil
import tempfile
import threading
from collections.abc import Sequence

from slash_lsp.base import limits
from slash_lsp.pipeline.processes import supervise
from slash_lsp.pipeline.replies import Reply

_RUNNER = os.path.join(os.path.dirname(__file__), "runner.mjs")
_NEEDS_BUN = "This node cannot run TypeScript. Install bun, or Node 22.18 or later."
# JSON may spell each byte of the text as six.
_LARGEST_REPLY = 7 * limits.OUTPUT_BYTES


def find_runtime() -> list[str] | None:
    if bun := shutil.which("bun"):
        return [bun, "--no-install"]
    node = shutil.which("node")
    return [node] if node else None


def run_script(
    path: str, name: str, words: Sequence[str], cwd: str, cancelled: threading.Event | None
) -> Reply:
    if not (runtime := find_runtime()):
        return Reply("not-run", "Running it needs bun or node on PATH. Install one of them.")
    request = {"module": path, "name": name, "args": words, "cwd": cwd, "parent": os.getpid()}
    with tempfile.TemporaryDirectory(prefix="slash-lsp-") as folder:
        request_path, reply_path = (os.path.join(folder, n) for n in ("request.json", "reply.json"))
        with open(request_path, "w", encoding="utf-8") as file:
            json.dump(request, file)
        try:
            status = supervise([*runtime, _RUNNER, request_path, reply_path], cwd, cancelled)
        except OSError as error:
            return Reply("not-run", f"{runtime[0]} could not be started: {error.strerror}.")
        if cancelled and cancelled.is_set():
            return Reply("error", "The request was cancelled.", "cancelled")
        if status is None:
            return Reply("error", f"It ran for {limits.SCRIPT_SECONDS:g} s and was ended.", "limit")
        return _read_reply(reply_path, status)


def _read_reply(path: str, status: int) -> Reply:
    try:
        if os.path.getsize(path) > _LARGEST_REPLY:
            return Reply("error", "It returned more than 8 MiB.", "limit")
        with open(path, encoding="utf-8") as file:
            reply = json.load(file)
    except (OSError, ValueError):
        message = f"It exited with status {status} and gave no result."
        return Reply("error", message, "script-crashed")
    kind, text = reply["kind"], reply["text"]
    if kind == "needs-bun":
        return Reply("not-run", _NEEDS_BUN)
    if kind == "live-agent-only":
        message = f"It uses `{text}`, which only the running agent has. Try it in the agent."
        return Reply("error", message, kind, is_supplied=reply["supplied"])
    missing = ", ".join(f"`{name}`" for name in dict.fromkeys(reply["missing"]))
    caveat = f"It asked for {missing}, which only the running agent has." if missing else None
    code = "handler-error" if kind == "threw" else None
    return Reply(kind, text, code, caveat, reply["supplied"])
