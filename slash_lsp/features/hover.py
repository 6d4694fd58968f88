"""Hover: a command's description, source, shadowed copies and expansion."""

from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.features import markup
from slash_lsp.features.authoring import describe_in_file
from slash_lsp.features.file_hover import describe_attachment
from slash_lsp.features.hooks import describe_hook
from slash_lsp.features.navigation import named_at
from slash_lsp.index.documents import Document
from slash_lsp.index.links import file_link_at
from slash_lsp.index.mentions import mention_at, views_at
from slash_lsp.pipeline.records import ExpandResult
from slash_lsp.pipeline.verdict import verdict_on
from slash_lsp.project import queries
from slash_lsp.project.view import HostView

_PREVIEW_LINES = 30
_PREVIEW_CHARACTERS = 3000
_MOST_LISTED = 10


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(views: Sequence[HostView], document: Document, offset: int) -> Hover | None:
    """Describe what is at the cursor. A command on which agents differ is shown for each."""
    chosen = views_at(views, document, offset)
    found = [(view, each) for view in chosen if (each := _hover(view, document, offset))]
    if len(found) < 2:
        return found[0][1] if found else None
    sections = (f"### On {view.host.agent}\n\n{each.markdown}" for view, each in found)
    return Hover(found[0][1].span, "\n\n".join(sections))


def _hover(view: HostView, document: Document, offset: int) -> Hover | None:
    if not (named := named_at(view, document, offset)):
        found = describe_hook(view, document, offset) or describe_in_file(view, document, offset)
        found = found or describe_attachment(view, document, offset)
        if not found and (link := file_link_at(view, document, offset)):
            found = link.reference.span, markup.code(view.environment.shorten(link.path))
        return Hover(*found) if found else None
    entry, span, call = named
    if isinstance(entry, Part):
        return Hover(span, _subagent_card(view, entry))
    if call is None:
        return Hover(span, card(view, entry))
    sections, mention = [card(view, entry), "---"], mention_at(view, document, offset)
    if document.is_chat and not (mention and mention.is_live):
        sections.append("**Not expanded here:** a command must start the message. There it gives:")
    sections += _preview(queries.preview(view, call))
    return Hover(Span(span.start - 1, span.end), "\n\n".join(sections))


def _subagent_card(view: HostView, part: Part) -> str:
    description = markup.plain(one_line(part.description, _PREVIEW_CHARACTERS))
    sections = (f"**Subagent {markup.code(part.name)}**", description, _whereabouts(view, part))
    return "\n\n".join(filter(None, (*sections, *_verdict(view, part))))


def card(view: HostView, entry: Entry) -> str:
    """Return the Markdown that describes a command, without an expansion."""
    route = view.host.route
    usage = route.spelling(entry, entry.callable_names[0] if entry.callable_names else None)
    sections = [f"**{markup.code(f'{usage} {entry.hint}' if entry.hint else usage)}**"]
    if entry.description:
        sections.append(markup.plain(entry.description))
    if subcommands := entry.declaration.subcommands:
        usages = ((f"{each.name} {each.usage or ''}", each.description) for each in subcommands)
        sections.append("\n".join(f"- {markup.code(u.strip())}: {text}" for u, text in usages))
    sections += (_whereabouts(view, entry), *_verdict(view, entry))
    if aliases := [markup.code(route.spelling(entry, name)) for name in entry.callable_names[1:]]:
        sections.append(f"Also answers to {', '.join(aliases)}.")
    if losers := view.router.losers(entry):
        rows = [f"- {_whereabouts(view, loser)}" for loser in losers[:_MOST_LISTED]]
        if len(losers) > _MOST_LISTED:
            rows.append(f"- and {len(losers) - _MOST_LISTED} more")
        sections += ("Shadows:", "\n".join(rows))
    return "\n\n".join(sections)


def _verdict(view: HostView, entry: Definition) -> list[str]:
    """Return a paragraph on what does not simply run."""
    verdict = verdict_on(view.router, entry)
    if verdict.state == "runs" and not verdict.reason:
        return []
    return [f"**{verdict.words.capitalize()}.** {markup.message(verdict.reason or '')}".rstrip()]


def _whereabouts(view: HostView, entry: Definition) -> str:
    source = markup.plain(entry.origin.source)
    path = entry.path and markup.code(view.environment.shorten(entry.path))
    return f"{source} · {path}" if path else source


def _preview(result: ExpandResult) -> list[str]:
    sections: list[str] = []
    if result.text is not None:
        shown = "\n".join(result.text[:_PREVIEW_CHARACTERS].split("\n")[:_PREVIEW_LINES])
        sections += ("The model gets:", markup.fenced(shown))
        if rest := len(result.text) - len(shown):
            sections.append(f"...and {rest:,} more characters.")
    elif result.error:
        sections.append(f"**Fails.** {markup.message(result.error.message)}")
    elif result.outcome == "not-run":
        return ["A script, which a preview never runs. Expanding it does, with `trustScripts` on."]
    else:
        sections.append("The agent handles this itself. Nothing is sent to the model.")
    notes = (f"Note: {markup.message(warning)}" for warning in result.warnings[:_MOST_LISTED])
    return [*sections, *notes]
