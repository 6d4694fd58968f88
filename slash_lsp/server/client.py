"""The editor's capabilities, and the messages that the server initiates."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Callable, Coroutine, Iterator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import visible
from slash_lsp.server.protocol import internal_error

_SLOW_SECONDS = 0.25


def plain(message: str) -> str:
    """Keep a message text, since VS Code renders Markdown links in notifications."""
    return visible(message).replace("](", "] (")


class Client:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.name = ""
        self._said: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def supports(self, capability: str) -> Any:
        """Return a client capability, given a dotted path such as `window.work_done_progress`."""
        value: Any = self.server.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    @property
    def encoding(self) -> str:
        encoding = self.server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        return types.PositionEncodingKind(encoding).value

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something in the background, and report it if it fails."""

        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if error and not isinstance(error, JsonRpcException):
                self.report_bug(error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def refresh_annotations(self) -> None:
        """Ask the editor to refresh lenses, hints and tokens, which depend on other files."""
        refreshers: dict[str, Callable[[None], object]] = {
            "code_lens": self.server.workspace_code_lens_refresh,
            "inlay_hint": self.server.workspace_inlay_hint_refresh,
            "semantic_tokens": self.server.workspace_semantic_tokens_refresh,
        }
        for name, refresh in refreshers.items():
            if self.supports(f"workspace.{name}.refresh_support"):
                refresh(None)

    def is_new(self, message: str) -> bool:
        is_new = message not in self._said
        self._said.add(message)
        return is_new

    def warn_once(self, message: str) -> None:
        if self.is_new(message):
            self.show(message, types.MessageType.Warning)

    def show(self, message: str, level: types.MessageType) -> None:
        self.server.window_show_message(types.ShowMessageParams(level, plain(message)))

    def log_once(self, message: str) -> None:
        if self.is_new(message):
            self.server.window_log_message(
                types.LogMessageParams(types.MessageType.Warning, visible(message))
            )

    def report_bug(self, error: BaseException) -> None:
        logging.getLogger(__name__).error("background work failed", exc_info=error)
        self.warn_once(internal_error(error))

    @contextlib.contextmanager
    def progress_if_slow(self, title: str) -> Iterator[None]:
        done = asyncio.Event()

        async def show() -> None:
            token, progress = str(uuid.uuid4()), self.server.work_done_progress
            await progress.create_async(token)
            progress.begin(token, types.WorkDoneProgressBegin(title))
            await done.wait()
            progress.end(token, types.WorkDoneProgressEnd())
            progress.tokens.pop(token, None)

        timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS, lambda: self.spawn(show()))
        if not self.supports("window.work_done_progress"):
            timer.cancel()
        try:
            yield
        finally:
            timer.cancel()
            done.set()
