"""Completing the keys and values of a command's header."""

import os
import re

from slash_lsp.base.text import Span
from slash_lsp.catalog.parts import Definition
from slash_lsp.features.items import Completions, Item
from slash_lsp.project.view import HostView
from slash_lsp.prompts.vocabulary import Key

SKILL_LANGUAGE = "skill"
# What VS Code 1.139 completes in that language, values included.
_VSCODES_KEYS = frozenset(
    ("name", "description", "license", "compatibility", "metadata", "argument-hint", "context")
) | {"user-invocable", "disable-model-invocation"}
_KEY_AND_VALUE = r"([\w-]+):[ \t](.*)"
_WORD_SO_FAR = r"[\w./-]*\Z"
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
    elif item := re.fullmatch(r"[ \t]*- (.*)", line):
        name, value = ["", *re.findall(r"(?m)^([\w-]+):", text[:offset])][-1], item[1]
    else:
        return None
    key, word = vocabulary.by_name.get(name), re.search(_WORD_SO_FAR, value)
    if not key or not word or value.count("(") > value.count(")"):
        return None
    if value[: word.start()].strip(" \t\"'") and "list" not in key.types:
        return None
    items = [Item(choice, "value") for choice in dict.fromkeys(_values(view, entry, key))]
    return Completions(Span(offset - len(word[0]), offset), items, key=name) if items else None


def _values(view: HostView, entry: Definition, key: Key) -> list[str]:
    values = [*(("true", "false") if key.types[0] == "boolean" else key.choices), *key.suggestions]
    if key.names_files_in:
        roots = {os.path.dirname(o.directory) for o in view.catalog.origins if o.directory}
        children = (
            c for r in sorted(roots) for c in view.children(os.path.join(r, key.names_files_in))
        )
        values += (child.name[:-3] for child in children if child.name.endswith(".md"))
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
