"""A command with its arguments: where a host acts on one, or where a document shows one."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Span, line_around
from slash_lsp.formats import javascript
from slash_lsp.index.documents import Document
from slash_lsp.index.names import LOOK_AROUND, names_near, opening_of, resolve, written_names
from slash_lsp.index.prose import says_to_run
from slash_lsp.index.vscode_chat import PARTICIPANT, can_send
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.pipeline.routing import Match
from slash_lsp.project.hosts_for import addressable, receivers
from slash_lsp.project.view import HostView
from slash_lsp.prompts.invocations import DOLLAR_MENTION

_TOKEN = re.compile(r"\S+")
_TYPED_TOKEN = re.compile(r"[^\s`]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_REST_OF_CODE = re.compile(r"[^`\r\n]*")


class Mention(NamedTuple):
    token: str
    """The sigil and the name."""
    span: Span
    message: Span
    """The token and its arguments."""
    is_live: bool
    """It is where the host will act on it, in a chat buffer."""

    def match(self, view: HostView, document: Document) -> Match | None:
        """The command that takes it. Its spans count from the start of the mention."""
        match = view.router.first_match(javascript.trim(self.message.of(document.text)))
        return (
            None if match and document.is_vscode_chat and not can_send(view, match.entry) else match
        )

    def sent_text(self, document: Document) -> Span:
        """What to give the pipeline, and what its expansion would replace."""
        if not self.is_live or self.token.startswith("$"):
            return self.message
        # An editor's final line end is not part of the message.
        end = len(document.text.removesuffix("\n").removesuffix("\r"))
        return Span(message_start(document), end)


class Message(NamedTuple):
    sent: Span
    replaced: Span | None
    """What its expansion stands for, if that is one stretch of the text."""


def find_mentions(view: HostView, document: Document, near: int | None = None) -> Iterator[Mention]:
    """All of them, or those that might touch an offset.

    In the middle of a sentence nothing says where the arguments end, so a name there is no mention.
    """
    live = set()
    for mention in _live(view, document, near):
        live.add(mention.span.start)
        yield mention
    text = document.text
    names = written_names(view, document) if near is None else names_near(view, document, near)
    for name in names:
        start, end = name.span.start - 1, name.span.end
        if name.kind == "command" and start not in live and (stop := _end_of_call(text, start)):
            message = Span(start, stop if text[end : end + 1].isspace() else end)
            yield Mention(name.target, Span(start, end), message, is_live=False)


def _end_of_call(text: str, start: int) -> int | None:
    """Return the end of the line or code span that starts here. The span may still be open."""
    before = re.split(r"[\r\n]", text[max(0, start - LOOK_AROUND) : start])[-1]
    if not before.strip(" \t\ufeff"):
        rest = _REST_OF_LINE.match(text, start)
    elif before.endswith("`") and len(re.findall("`+", before)) % 2:
        rest = _REST_OF_CODE.match(text, start)
    else:
        return None
    return rest.end() if rest else None


def message_start(document: Document) -> int:
    """Return where the message begins, which in Chat may be after the participant."""
    is_addressed = document.is_vscode_chat and document.text.startswith(PARTICIPANT)
    return len(PARTICIPANT) if is_addressed else 0


def _live(view: HostView, document: Document, near: int | None = None) -> Iterator[Mention]:
    if not document.is_chat:
        return
    text, steps = document.text, view.host.route.steps
    nearby = Span(0, len(text))
    if near is not None:
        line = line_around(text, near)
        nearby = Span(max(line.start, near - LOOK_AROUND), min(line.end, near + LOOK_AROUND))
    if anywhere := {step.sigil for step in steps if step.calls_anywhere}:
        for found in re.compile(DOLLAR_MENTION).finditer(text, *nearby):
            yield Mention(
                found["token"], Span(*found.span("token")), Span(*found.span()), is_live=True
            )
    start = message_start(document)
    token = _TOKEN.match(text, start + opening_of(view, text[start:]))
    if token and token[0][0] in {step.sigil for step in steps} - anywhere:
        yield Mention(token[0], Span(*token.span()), Span(token.start(), len(text)), is_live=True)


def live_mentions(view: HostView, document: Document) -> list[Mention]:
    return list(islice(_live(view, document), EXAMINED + 1))


def typed_at(view: HostView, document: Document, offset: int) -> Mention | None:
    """Return the name that is being typed at the cursor, which may be only a sigil so far."""
    if live := next((m for m in _live(view, document, offset) if m.span.touches(offset)), None):
        return live
    text = document.text
    before = text[max(0, offset - LOOK_AROUND) : offset]
    start = offset - len(re.split(r"[\s`\ufeff]", before)[-1])
    token = _TYPED_TOKEN.match(text, start)
    if not token or token[0][:1] not in {step.sigil for step in view.host.route.steps}:
        return None
    is_called = not document.is_chat and says_to_run(text[max(0, start - 50) : start])
    span = Span(*token.span())
    is_offered = _end_of_call(text, start) or (is_called and token[0][0] == "/")
    return Mention(token[0], span, span, is_live=False) if is_offered else None


def mention_at(
    view: HostView, document: Document, offset: int, *, in_arguments: bool = False
) -> Mention | None:
    if in_arguments and document.is_chat:
        # The arguments of the command that starts a message may run over many lines.
        first = next(find_mentions(view, document), None)
        if first and first.is_live and first.message.touches(offset):
            return first
    touching = [
        mention
        for mention in find_mentions(view, document, offset)
        if (mention.message if in_arguments else mention.span).touches(offset)
    ]
    # A code span may lie on a line that starts with a sigil, and either may be the command.
    known = (mention for mention in touching[::-1] if mention.match(view, document))
    return next(known, touching[0]) if len(touching) > 1 else next(iter(touching), None)


def views_at(views: Sequence[HostView], document: Document, offset: int | None) -> list[HostView]:
    """Return the view that has the command at the cursor, or several if they differ on it."""
    if len(views) == 1 or document.definition(views[0]):
        return [views[0]]
    for view in addressable(views) if offset is not None else ():
        mention = mention_at(view, document, offset or 0, in_arguments=True)
        if mention and mention.match(view, document):
            return receivers(views, ExpandRequest(mention.sent_text(document).of(document.text)))
        for name in names_near(view, document, offset or 0):
            if name.whole.touches(offset or 0) and resolve(view, document, name):
                is_command = name.kind == "command"
                return receivers(views, ExpandRequest(name.target)) if is_command else [view]
    return receivers(views, ExpandRequest(document.text if document.is_chat else ""))


def message_at(
    view: HostView, document: Document, offset: int, *, in_place: bool = False
) -> Message | None:
    """Return the invocation at the cursor, or else the whole of a chat buffer.

    In a chat buffer, one that the host would not act on counts only if it is replaced `in_place`.
    """
    mention = mention_at(view, document, offset, in_arguments=True)
    if mention and (mention.is_live or in_place or not document.is_chat):
        return Message(span := mention.sent_text(document), span)
    if not document.is_chat:
        return None
    whole = Span(message_start(document), len(document.text))
    # What a mention attaches is sent beside the message, so the rest of that must stay.
    attached = (
        mention.message
        for mention in live_mentions(view, document)
        if (match := mention.match(view, document)) and match.step.calls_anywhere
    )
    first, second = next(attached, whole), next(attached, None)
    return Message(whole, None if second else first)
