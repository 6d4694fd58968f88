"""Completing a command's name."""

import re
from collections.abc import Sequence
from functools import partial

from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.features.authoring import complete_in_file
from slash_lsp.features.hooks import complete_hook_key
from slash_lsp.features.items import MOST_ITEMS, Completions, Item
from slash_lsp.features.path_completion import complete_path, spaced
from slash_lsp.index.documents import Document
from slash_lsp.index.file_index import FileIndex
from slash_lsp.index.mentions import Mention, mention_at, typed_at, views_at
from slash_lsp.index.name_index import NameIndex, name_index
from slash_lsp.index.parameters import typed_words
from slash_lsp.index.vscode_chat import can_send
from slash_lsp.pipeline.verdict import is_skill_for_model
from slash_lsp.project.view import HostView
from slash_lsp.prompts.hints import parse_hint

_LONGEST_NAME = 1000
_PARTICIPANT = r"@[\w-]*\Z"
_MID_LINE = re.compile(r"(?<!\S)/[\w:-]*+(?![/\\]|\.\w)")
_FIRST_WORD = re.compile(r"[ \t]+(\S*)")


def complete(
    views: Sequence[HostView], document: Document, offset: int, files: FileIndex | None = None
) -> Completions | None:
    """Offer the commands of all the document's views, or else what the one at the cursor has."""
    view = views_at(views, document, offset)[0]
    views = [view] if document.definition(view) else views
    mentions = (typed_at(each, document, offset) for each in views)
    if mention := next((m for m in mentions if m and offset > m.span.start), None):
        names = _names(views, document, mention, offset)
        return names if names and names.items else complete_in_file(view, document, offset) or names
    before = document.text[max(0, offset - _LONGEST_NAME) : offset]
    if document.is_vscode_chat and re.search(_PARTICIPANT, before):
        return None
    paths = partial(complete_path, files=files)
    sources = (complete_hook_key, paths, _argument, complete_in_file)
    found = next(filter(None, (source(view, document, offset) for source in sources)), None)
    return found or _skills_in_a_sentence(views, document, offset)


def _skills_in_a_sentence(
    views: Sequence[HostView], document: Document, offset: int
) -> Completions | None:
    """Offer skills in mid-line. No command runs from there, but the model can load a skill."""
    if not document.is_chat or document.is_vscode_chat:
        return None
    nearby = max(0, offset - _LONGEST_NAME), offset + _LONGEST_NAME
    for word in _MID_LINE.finditer(document.text, *nearby):
        if word.start() < offset <= word.end():
            mention = Mention(word[0], span := Span(*word.span()), span, is_live=False)
            found = _names(views, document, mention, offset, only_skills=True)
            offered = found.items if found else ()
            items = [i for i in offered if any(_works_in_mid_line(v, i.label) for v in views)]
            return found._replace(items=items) if found and items else None
    return None


def _works_in_mid_line(view: HostView, token: str) -> bool:
    """Whether the model can load the skill, or the host itself finds it after a word."""
    if not (match := view.router.first_match(token)):
        return False
    return is_skill_for_model(match.entry) or bool(view.router.first_match(f"Use {token}"))


def _argument(view: HostView, document: Document, offset: int) -> Completions | None:
    """Complete a subcommand, or an argument whose hint lists its values, as `[add|remove]` does."""
    mention = mention_at(view, document, offset, in_arguments=True)
    if not mention or offset <= mention.span.end or not (match := mention.match(view, document)):
        return None
    first = _FIRST_WORD.match(document.text, mention.span.end, mention.message.end)
    if first and (span := Span(*first.span(1))).touches(offset):
        typed = document.text[span.start : offset].casefold()
        fitting = (each for each in match.entry.declaration.subcommands if typed in each.name)
        if items := [Item(s.name, "subcommand", s.description, s.usage) for s in fitting]:
            return Completions(span, items)
    words, hint = typed_words(mention, match), parse_hint(match.entry.hint)
    index = sum(word.span.end < offset for word in words)
    if index >= len(hint.parameters):
        return None
    spans = (word.span for word in words if word.span.touches(offset))
    items = [Item(value, "value") for value in hint.parameters[index].alternatives]
    return Completions(next(spans, Span(offset, offset)), items) if items else None


def _names(
    views: Sequence[HostView],
    document: Document,
    mention: Mention,
    offset: int,
    *,
    only_skills: bool = False,
) -> Completions | None:
    sigil, name = mention.token[0], mention.token[1:]
    typed = name[: offset - mention.span.start - 1]
    if len(name) > _LONGEST_NAME:
        return None
    indexes = [
        name_index(view, sigil, in_vscode_chat=document.is_vscode_chat, only_skills=only_skills)
        for view in views
    ]
    if "/" in name or "\\" in name:
        # A path, unless the host puts slashes in names and this is the start of one.
        folder = name[: name.rfind("/") + 1]
        if not folder or not any(index.has_prefix(folder) for index in indexes):
            return None
    found: dict[str, list[tuple[HostView, Entry]]] = {}
    for view, index in zip(views, indexes, strict=True):
        for each in index.ranked(typed, MOST_ITEMS):
            entry = view.router.answering(sigil, each)
            if entry and (not document.is_vscode_chat or can_send(view, entry)):
                found.setdefault(each, []).append((view, entry))
    names = list(found)
    if len(views) > 1:
        own = (each for each in names if any(entry.kind != "builtin" for _, entry in found[each]))
        names = NameIndex(own, names).ranked(typed, MOST_ITEMS)
    items = [_item(sigil + each, found[each], names_agents=len(views) > 1) for each in names]
    inserted = {item.label: spaced(item.label, document, mention.span) for item in items}
    # Never complete: an editor would go on filtering by itself, and some want a prefix.
    return Completions(
        mention.span, items, is_incomplete=True, typed=sigil + typed, inserted=inserted
    )


def _item(label: str, owners: Sequence[tuple[HostView, Entry]], *, names_agents: bool) -> Item:
    view, entry = min(owners, key=lambda owner: owner[1].kind == "builtin")
    source = entry.origin.source
    if losers := view.router.losers(entry):
        sources = dict.fromkeys(loser.origin.source.removeprefix("via ") for loser in losers)
        source += f", shadows {', '.join(sources)}"
    if len(owners) > 1:
        source = ", ".join(owner.host.agent for owner, _ in owners)
    elif names_agents and view.host.agent not in source:
        source = f"{view.host.agent}, {source}"
    hint = one_line(entry.hint, 80) if entry.hint else None
    return Item(label, "command", one_line(entry.description, 160), hint, one_line(source, 160))
