"""The calls, header values and settings that must follow a command's or subagent's name."""

import json
from collections.abc import Iterator, Mapping, Sequence

from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import read_file
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.edits.moves import Change, package_of
from slash_lsp.formats.json import locate_values, parse_json
from slash_lsp.index.documents import Document
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import references
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView

# In JSON settings: the objects whose keys are names, and the keys whose value is one.
_KEYED_BY_SKILL = ("skillOverrides",)
_KEYED_BY_SUBAGENT = ("agent", "task", "overrides")
_NAMING_A_SUBAGENT = ("agent", "default_agent")


def rivals(view: HostView, own: Definition, name: str) -> list[Definition]:
    """Return the others of its kind that have a name."""
    named = view.catalog.parts_named if isinstance(own, Part) else view.catalog.named
    return [
        other
        for other in named(name)
        if other.status != "not-loaded" and not (other.file is own.file and other.span == own.span)
    ]


def name_changes(
    project: Project,
    view: HostView,
    old: Definition,
    new: Definition,
    texts: Sequence[SearchedText],
) -> Iterator[Change]:
    names, prefix = _new_names(old, new), old.origin.prefix
    # One that keeps the old name must keep the settings for that name.
    is_shared = bool(rivals(view, old, old.name))
    home = package_of(view, old.file.key) if old.file and old.origin.package else None
    namesakes = {
        package_of(view, other.file.key)
        for each in (project.views if home else ())
        for other in _by_bare_name(each).get(old.name[len(prefix) :], ())
        if other.file
    } - {home}
    for found in references(view, old, texts) if names else ():
        (_, (content, key, *_)), span, is_certain = found.source, found.span, found.is_certain
        written = span.of(content)
        if namesakes and not written.startswith(prefix):
            # Without its prefix, a name is first that of the package in which it stands.
            if (package := package_of(view, key) if key else None) and package in namesakes:
                continue
            is_certain = is_certain and package == home
        is_kept = is_shared and content.endswith(('"Skill(', '"Agent(', '"Task('), 0, span.start)
        if not is_kept and written in names:
            yield Change(found.source, Edit(span, names[written]), is_certain)
    if not is_shared and (isinstance(old, Part) or not old.origin.package):
        for text in texts:
            spans = _in_settings(text.document, old, new.name)
            spelled = json.dumps(new.name, ensure_ascii=False)
            yield from (Change(text, Edit(span, spelled)) for span in spans)


def _by_bare_name(view: HostView) -> Mapping[str, list[Definition]]:
    def index() -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for each in view.catalog.definitions:
            found.setdefault(each.name.removeprefix(each.origin.prefix), []).append(each)
        return found

    return view.catalog.derived(_by_bare_name, index)


def settings_elsewhere(
    project: Project,
    view: HostView,
    old: Definition,
    new: Definition,
    texts: Sequence[SearchedText],
) -> Iterator[str]:
    """Describe each settings file, out of a rename's reach, that names a subagent."""
    searched = {text.document.key for text in texts}
    for key in sorted({*project.config_files} - searched) if isinstance(old, Part) else ():
        if not key.endswith((".json", ".jsonc")) or not (file := read_file(key, None)):
            continue
        text = SearchedText(key, Document(file.text, key))
        if new.name not in file.text and any(name_changes(project, view, old, new, [text])):
            names = f"names {quoted(old.name)}, but not {quoted(new.name)}"
            yield f"{view.environment.shorten(key)} {names}. Add the new name there."


def _in_settings(document: Document, old: Definition, new: str) -> Iterator[Span]:
    content, is_part = document.text, isinstance(old, Part)
    if not (document.key or "").endswith((".json", ".jsonc")) or old.name not in content:
        return
    try:
        parse_json(content)
    except InputError:
        return
    places = locate_values(content)
    for path, (key, value) in places.items():
        parent, name = ("", "", *path)[-2:]
        is_keyed = parent in (_KEYED_BY_SUBAGENT if is_part else _KEYED_BY_SKILL)
        if is_keyed and name == old.name and (*path[:-1], new) not in places:
            yield key
        elif is_part and name in _NAMING_A_SUBAGENT and value.of(content) == f'"{old.name}"':
            yield value


def _new_names(old: Definition, new: Definition) -> Mapping[str, str]:
    """Pair each name that stops working with the one that takes its place."""
    before, after = (e.callable_names if isinstance(e, Entry) else (e.name,) for e in (old, new))
    lost = [name for name in before if name not in after]
    gained = [name for name in after if name not in before]
    names = dict(zip(lost, gained + [new.name] * len(lost), strict=False))
    prefix = old.origin.prefix
    bare = {was.removeprefix(prefix): now.removeprefix(prefix) for was, now in names.items()}
    return {was: now for was, now in bare.items() if was not in after} | names
