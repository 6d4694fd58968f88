"""`slash-lsp expand`."""

import gc
import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from slash_lsp.base import limits
from slash_lsp.base.problems import quoted
from slash_lsp.base.text import visible
from slash_lsp.catalog.files import decode
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.projects import note_package, open_project
from slash_lsp.cli.terminal import columns, complain, write_json, write_lines
from slash_lsp.index.name_index import name_index
from slash_lsp.pipeline.records import TOO_LARGE, ExpandResult, failed, to_json
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.project import queries
from slash_lsp.project.hosts_for import AMBIGUOUS, addressable, hosts_for, receivers
from slash_lsp.project.view import HostView

# JSON may spell each byte of a message as six.
_LONGEST_REQUEST = 7 * limits.INPUT_BYTES


def run(options: Namespace) -> int:
    if options.batch == (options.text is not None):
        raise UsageError("give either a message, such as '/name args', or --batch.")
    views = hosts_for(project := open_project(options))
    if options.batch:
        gc.enable()  # A batch may run for as long as its writer does.
        for line in _request_lines():
            write_json(to_json(_answer(views, line)), indent=None)
            sys.stdout.flush()
        return 0
    request = ExpandRequest(
        message_text(options.text),
        options.interactive,
        options.expand_prompt_templates,
        options.streaming,
        options.streaming_behavior,
        options.method,
    )
    result = queries.expand(views, request)
    if options.trace:
        _trace(result)
    if options.json:
        write_json(to_json(result))
    else:
        _show(receivers(views, request)[0], result)
        _note_other_hosts(views, request, result)
        if result.outcome == "passthrough" and (call := re.match(r"[/$](\S+)", request.text)):
            note_package(project, call[1])
    if result.error and result.error.code == AMBIGUOUS:
        return 2
    has_failed = result.error or result.outcome == "not-run"
    return 1 if has_failed or any(view.failures for view in views) else 0


def message_text(argument: str) -> str:
    if argument != "-":
        return argument
    return decode(_input().read(2 * limits.INPUT_BYTES + 4))[0]


def _input() -> BinaryIO:
    if not sys.stdin:
        raise UsageError("standard input is closed.")
    return sys.stdin.buffer


def _request_lines() -> Iterator[bytes | None]:
    """Yield each line that is not blank. None stands for one that is too long to hold."""
    while line := _input().readline(_LONGEST_REQUEST):
        if len(line) < _LONGEST_REQUEST:
            if line.strip():
                yield line
            continue
        while line and not line.endswith(b"\n"):
            line = _input().readline(_LONGEST_REQUEST)
        yield None


def _answer(views: Sequence[HostView], line: bytes | None) -> ExpandResult:
    if line is None:
        return TOO_LARGE
    try:
        request = ExpandRequest.from_json(json.loads(line))
    except (ValueError, RecursionError) as error:
        return failed("invalid-request", f"This line is not an expand request: {error}")
    return queries.expand(views, request)


def _trace(result: ExpandResult) -> None:
    styles = {"skipped": "dim", "no-match": "dim", "error": "red", "not-run": "yellow"}
    rows = [
        [
            (stage.stage, "bold"),
            (stage.result, styles.get(stage.result, "green")),
            (stage.detail, ""),
        ]
        for stage in result.stages
    ]
    write_lines([*columns(rows), []], sys.stderr)


def _show(view: HostView, result: ExpandResult) -> None:
    if result.text is not None:
        # A pipe gets the exact text; a terminal must not obey it.
        print(visible(result.text) if sys.stdout.isatty() else result.text, flush=True)
    for warning in (*view.catalog.warnings, *further_warnings(result)):
        complain(warning, "warning")
    if result.error:
        complain(result.error.message)
    elif result.text is None:
        complain(_ending(result), result.outcome)
        _note_hidden_files(view, result)
    elif result.outcome == "passthrough" and result.text.startswith("/"):
        advice = _nearest_name(view, result.text.split()[0][1:])
        complain(f"no command took this message, so it is unchanged.{advice}", "note")


def _note_other_hosts(
    views: Sequence[HostView], request: ExpandRequest, result: ExpandResult
) -> None:
    """Name the agents that have a command which the message's own host lacks."""
    for view in views if result.outcome == "passthrough" else ():
        if view.router.first_match(
            request.text, interactive=request.interactive
        ) and view not in addressable(views):
            complain(f"{view.host.agent} has this command. Pass --host {view.host.name}.", "note")


def _ending(result: ExpandResult) -> str:
    return result.stages[-1].detail if result.stages else ""


def further_warnings(result: ExpandResult) -> list[str]:
    """Return the warnings that the last step's detail does not already give."""
    return [warning for warning in result.warnings if warning not in _ending(result)]


def _note_hidden_files(view: HostView, result: ExpandResult) -> None:
    """Name the user's files that a command of the agent's own kept from running."""
    if result.command and not result.command.path:
        for entry in view.catalog.named(result.command.name):
            if entry.path and view.host.route.spelling(entry) == result.command.typed:
                path, typed = view.environment.shorten(entry.path), result.command.typed
                complain(f"{path} does not run. `slash-lsp explain {typed}` says why.", "note")


def _nearest_name(view: HostView, name: str) -> str:
    nearest = name_index(view, "/").nearest(name) if name else None
    return f" Did you mean {quoted(f'/{nearest}')}?" if nearest not in (None, name) else ""
