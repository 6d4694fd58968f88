"""`Session`: delivers a workspace's expansions to the caller's own agent."""

from collections.abc import Callable
from functools import partial

from slash_lsp.api.workspace import Workspace, require_plain_function
from slash_lsp.pipeline.records import ExpandResult
from slash_lsp.pipeline.replay import QueuedMessage, replay
from slash_lsp.pipeline.requests import ExpandRequest, Mode
from slash_lsp.project import queries

_Deliver = Callable[[str], object]


class Session:
    """Expands each message and hands its text to `send`, `steer` or `follow_up`.

    Set `streaming` while your agent is in a turn. An exception from a callback reaches the caller.
    """

    def __init__(
        self, workspace: Workspace, *, send: _Deliver, steer: _Deliver, follow_up: _Deliver
    ) -> None:
        self.workspace = workspace
        self.streaming = False
        self._deliver = {"send": send, "steer": steer, "followUp": follow_up}
        self._queue: list[QueuedMessage] = []
        for callback in self._deliver.values():
            require_plain_function(callback)

    def prompt(
        self,
        text: str,
        *,
        streaming_behavior: Mode | None = None,
        interactive: bool = True,
        expand_prompt_templates: bool = True,
    ) -> ExpandResult:
        """Run the whole pipeline and deliver the result.

        While streaming, `streaming_behavior` is required.
        """
        request = ExpandRequest(text, interactive, expand_prompt_templates)
        return self._run(request._replace(streaming_behavior=streaming_behavior))

    def steer(self, text: str) -> ExpandResult:
        """Interrupt the turn. Only prompt templates expand, and an extension command is refused."""
        return self._run(ExpandRequest(text, method="steer"))

    def follow_up(self, text: str) -> ExpandResult:
        """Deliver a message after the turn. It expands as in `steer`."""
        return self._run(ExpandRequest(text, method="followUp"))

    def queue(self, text: str, mode: Mode = "followUp") -> None:
        """Hold a message back while your agent compacts its context."""
        self._queue.append(QueuedMessage.checked(text, mode))

    @property
    def queued(self) -> list[tuple[str, Mode]]:
        return [(message.text, message.mode) for message in self._queue]

    def replay(self, *, will_retry: bool = False) -> list[ExpandResult]:
        """Send the queue in order. On an `error` outcome or an exception, it is restored whole."""
        messages, self._queue = self._queue, []
        has_failed = True
        try:
            router_for = partial(queries.router_for, self.workspace._views)
            results = replay(router_for, messages, self._run, will_retry=will_retry)
            has_failed = any(result.outcome == "error" for result in results)
        finally:
            if has_failed:
                self._queue[:0] = messages
        return results

    def _run(self, request: ExpandRequest) -> ExpandResult:
        request = request._replace(streaming=self.streaming).validated()
        result = queries.expand(self.workspace._views, request)
        if result.delivery and result.text is not None:
            self._deliver[result.delivery](result.text)
        return result
