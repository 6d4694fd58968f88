"""The places in a document where a command is named."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Span, line_around
from slash_lsp.formats import javascript
from slash_lsp.index.documents import Document
from slash_lsp.index.vscode_chat import can_send
from slash_lsp.pipeline.records import ExpandRequest
from slash_lsp.pipeline.routing import Match
from slash_lsp.project.hosts_for import addressable, receivers
from slash_lsp.project.view import HostView
from slash_lsp.prompts.invocations import DOLLAR_MENTION

# A line that starts with a sigil, or a code span, which may still be open while it is typed.
# The line is only looked at, so that the code spans on it are found too.
_CANDIDATE = re.compile(
    r"(?<![^\r\n])[ \t\ufeff]*+(?=(?P<line>[/$][^\r\n]*))."
    r"|(?<!`)`{1,2}+(?!`)(?P<code>[^`\r\n]*)`{0,2}",
)
_TOKEN = re.compile(r"\S+")
_LONGEST_MENTION = 2000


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
        return Span(0, len(document.text.removesuffix("\n").removesuffix("\r")))


class Message(NamedTuple):
    sent: Span
    replaced: Span | None
    """What its expansion stands for, if that is one stretch of the text."""


def find_mentions(view: HostView, document: Document, near: int | None = None) -> Iterator[Mention]:
    """All of them, or those that might touch an offset."""
    text = document.text
    lines = nearby = Span(0, len(text))
    if near is not None:
        lines = line_around(text, near)
        start, end = near - _LONGEST_MENTION, near + _LONGEST_MENTION
        nearby = Span(max(lines.start, start), min(lines.end, end))
    steps = view.host.route.steps
    anywhere = {step.sigil for step in steps if step.calls_anywhere and document.is_chat}
    if anywhere:
        for found in re.compile(DOLLAR_MENTION).finditer(text, *nearby):
            yield Mention(
                found["token"], Span(*found.span("token")), Span(*found.span()), is_live=True
            )
    sigils = tuple({step.sigil for step in steps} - anywhere)
    opening = 0 if document.is_chat else None
    if document.is_chat and view.host.route.trims_interactive_input:
        opening = len(text) - len(text.lstrip(javascript.WHITESPACE))
    for candidate in _CANDIDATE.finditer(text, *lines):
        part = candidate.lastgroup or ""
        token = _TOKEN.match(text, *candidate.span(part))
        if token and token[0].startswith(sigils):
            is_live = token.start() == opening
            message = Span(token.start(), len(text) if is_live else candidate.end(part))
            yield Mention(token[0], Span(*token.span()), message, is_live)


def live_mentions(view: HostView, document: Document) -> list[Mention]:
    return [
        mention
        for mention in islice(find_mentions(view, document), EXAMINED + 1)
        if mention.is_live
    ]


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
    whole = Span(0, len(document.text))
    # What a mention attaches is sent beside the message, so the rest of that must stay.
    attached = (
        mention.message
        for mention in live_mentions(view, document)
        if (match := mention.match(view, document)) and match.step.calls_anywhere
    )
    first, second = next(attached, whole), next(attached, None)
    return Message(whole, None if second else first)
