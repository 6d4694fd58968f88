"""Sending the messages that were queued while the agent compacted its context."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from slash_lsp.pipeline.records import ExpandResult
from slash_lsp.pipeline.requests import ExpandRequest, Mode
from slash_lsp.pipeline.routing import Router

_INVALID = 'A queued message has a `text`, and a `mode` of "steer" or "followUp".'
_COMPUTED_NAME_WARNING = (
    "This was replayed as plain text, though a command with a computed name might take it."
)


class QueuedMessage(NamedTuple):
    text: str
    mode: Mode

    @classmethod
    def checked(cls, text: object, mode: object) -> "QueuedMessage":
        if not isinstance(text, str) or mode not in ("steer", "followUp"):
            raise ValueError(_INVALID)
        return cls(text, "steer" if mode == "steer" else "followUp")


def replay(
    router_for: Callable[[ExpandRequest], Router],
    messages: Sequence[QueuedMessage],
    run: Callable[[ExpandRequest], ExpandResult],
    *,
    will_retry: bool,
) -> list[ExpandResult]:
    """Run queued messages in order, stopping at the first whose outcome is `error`."""
    results = []
    # Unless the interrupted turn is retried, some plain message has to start the next one.
    needs_prompt = not will_retry
    for message in messages:
        text, mode = message.text, message.mode
        router = router_for(ExpandRequest(text, interactive=False))
        match = router.first_match(text, interactive=False)
        is_known = bool(match and match.entry.kind in router.route.replayed_as_prompts)
        if is_known or needs_prompt:
            request = ExpandRequest(text, interactive=False, streaming_behavior=mode)
        else:
            request = ExpandRequest(text, interactive=False, method=mode)
        needs_prompt = needs_prompt and is_known
        result = run(request)
        if request.method != "prompt" and any(router.nameless(s, text) for s in router.route.steps):
            result = replace(result, warnings=(*result.warnings, _COMPUTED_NAME_WARNING))
        results.append(result)
        if result.outcome == "error":
            break
    return results
