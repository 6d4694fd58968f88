"""Completing the keys and values of a command's header."""

import re
from collections.abc import Iterable
from itertools import islice

from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.parts import Definition
from slash_lsp.features.items import Completions, Item
from slash_lsp.index.records import ReferenceKind
from slash_lsp.project.view import HostView
from slash_lsp.prompts.vocabulary import Key

SKILL_LANGUAGE = "skill"
# What VS Code 1.139 completes in that language, values included.
_VSCODES_KEYS = frozenset(
    ("name", "description", "license", "compatibility", "metadata", "argument-hint", "context")
) | {"user-invocable", "disable-model-invocation"}
_KEY_AND_VALUE = r"([\w-]+):[ \t](.*)"
_WORD_SO_FAR = r"[\w./-]*\Z"
_NAME_SO_FAR = r"[\w:./-]*\Z"
_MOST_NAMES = 1000
_MOST_SAMPLED = 200


def complete_in_header(
    view: HostView, entry: Definition, line: str, offset: int
) -> Completions | None:
    """Complete at the end of `line`, which is the cursor's line up to the cursor."""
    assert entry.dialect, "only a prompt has a header"
    vocabulary, text = entry.dialect.vocabulary, entry.read().text
    if re.fullmatch(r"[\w-]*", line) and line != "-":
        present = set(re.findall(r"(?m)^([\w-]+) ?[:=]", text[: offset + 4000]))
        keys = (key for key in vocabulary.keys if key.name not in present)
        items = [Item(key.name + vocabulary.key_separator, "key", key.summary) for key in keys]
        return Completions(Span(offset - len(line), offset), items)
    if field := re.fullmatch(_KEY_AND_VALUE, line):
        name, value = field.groups()
    elif item := re.fullmatch(r"[ \t]*- (.*)|[ \t]+(\w+: .*)", line):
        name, value = (
            ["", *re.findall(r"(?m)^([\w-]+):", text[:offset])][-1],
            item[1] or item[2] or "",
        )
    else:
        return None
    if not (key := vocabulary.by_name.get(name)):
        return None
    if key.refers_through:
        if not value.startswith(f"{key.refers_through}: "):
            return None
        value = value.partition(" ")[2]
    elif line[0] in " \t" and not line.lstrip().startswith("- "):
        return None
    word = re.search(_NAME_SO_FAR if key.refers_to else _WORD_SO_FAR, value)
    if not word or value.count("(") > value.count(")"):
        return None
    if value[: word.start()].strip(" \t\"'") and "list" not in key.types:
        return None
    names = reachable_names(view, entry, key.refers_to) if key.refers_to else []
    offered = {choice: Item(choice, "value") for choice in _values(view, entry, key)}
    items = list((offered | {item.label: item for item in names}).values())
    return Completions(Span(offset - len(word[0]), offset), items, key=name) if items else None


def reachable_names(view: HostView, own: Definition, kind: ReferenceKind) -> list[Item]:
    """Return the subagents or the skills that a file may name."""
    skills = (entry for entry in view.catalog.entries if entry.kind == "skill")
    found: Iterable[Definition] = view.catalog.parts if kind == "subagent" else skills
    active = (each for each in found if each.status == "active" and each != own)
    return [
        Item(each.name, "value", one_line(each.description, 160))
        for each in islice(active, _MOST_NAMES)
        if each.name.isprintable()
    ]


def _values(view: HostView, entry: Definition, key: Key) -> list[str]:
    values = [*(("true", "false") if key.types[0] == "boolean" else key.choices), *key.suggestions]
    if key.is_often_shared:
        others = [e for e in view.catalog.definitions if e.dialect and e.file is not entry.file]
        used = (other.read().string(key.name) for other in others[:_MOST_SAMPLED])
        values += sorted(value for value in used if re.fullmatch(r"[\w./:-]{1,100}", value))
    return values


def without_vscodes_own(found: Completions) -> Completions:
    """Drop the keys and values that VS Code completes by itself in a skill."""
    items = [
        item
        for item in found.items
        if (item.label.rstrip(": ") if item.kind == "key" else found.key) not in _VSCODES_KEYS
    ]
    return found._replace(items=items)
