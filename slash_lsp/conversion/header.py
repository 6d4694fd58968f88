"""Translating a header. No key is carried over that could give the target a power of its own."""

from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.config_files import strings
from slash_lsp.catalog.entries import Entry
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Field
from slash_lsp.formats.yaml_quoting import is_yaml
from slash_lsp.hosts.base import Host
from slash_lsp.index.parameters import hint_from, usage
from slash_lsp.index.precedence import name_span
from slash_lsp.pipeline.verdict import own_verdict
from slash_lsp.prompts.drafts import Loss
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.writer import Header, Writer, as_scalar

FORBIDDEN = "disallowed-tools"
_FOR_PEOPLE = ("license", "compatibility", "metadata", "version", "author")
_MANUAL, _HINT, _TRIGGERS = "disable-model-invocation", "argument-hint", "when_to_use"
_TRANSLATED = ("name", "description", "prompt", "arguments", "argumentHint", _HINT, _TRIGGERS)
_WITHOUT_EFFECT = (("model", "inherit"), ("subtask", "false"), ("user-invocable", "true"))


class Translation(NamedTuple):
    header: Header
    losses: list[Loss]
    is_manual: bool
    """Whether only a person may call the source."""


def translate_header(
    entry: Entry, source: Host, target: Host, skill_name: str | None, opening: str
) -> Translation:
    """`skill_name` is the name of the skill that it becomes; None for a command.

    `opening` describes it where a description is needed and it has none.
    """
    assert entry.dialect, "only a prompt has a header"
    prompt, writer = entry.read(), target.writer("skill" if skill_name else "file")
    header: Header = {"name": as_scalar(skill_name)} if skill_name else {}
    losses = []
    description = prompt.string("description") or (entry.description if entry.span else opening)
    is_needed = skill_name or prompt.body.text.lstrip().startswith("---")
    if prompt.string("description") or is_needed:
        triggers = prompt.string(_TRIGGERS) * (_TRIGGERS in entry.dialect.vocabulary.by_name)
        words = f"{description or skill_name or entry.name}{' - ' * bool(triggers)}{triggers}"
        header["description"] = as_scalar(" ".join(words.split()))
    named = [item for item in usage(entry).meant if item.name]
    if (hint := entry.hint or (named and hint_from(usage(entry).meant))) and _HINT in writer.keys:
        header[_HINT] = as_scalar(hint)
    elif field := prompt.field(_HINT):
        losses.append(
            Loss(
                field.key_span,
                f"{target.agent} shows no hint for the arguments.",
                changes_behaviour=False,
            )
        )
    is_manual = "model" not in own_verdict(entry).callers
    if is_manual and _MANUAL in writer.keys and (skill_name or writer.is_offered_to_model):
        header[_MANUAL] = "true"
    for key, field in _other_fields(entry, prompt):
        if isinstance(kept := _other_key(entry, source, target, writer, key, field), Loss):
            losses.append(kept)
        else:
            header |= kept
    return Translation(header, losses, is_manual)


def forbidden_tools(entry: Entry) -> str | None:
    """Return the tools that the source takes from the model, if it does."""
    is_heeded = entry.dialect and FORBIDDEN in entry.dialect.vocabulary.by_name
    value = entry.read().value(FORBIDDEN) if is_heeded else None
    return ", ".join([value] if isinstance(value, str) else strings(value)) or None


def manual_span(entry: Entry) -> Span:
    field = entry.read().field(_MANUAL)
    return field.key_span if field else name_span(entry)


def _other_fields(entry: Entry, prompt: Prompt) -> Iterator[tuple[str, Field]]:
    assert entry.dialect, "checked by the caller"
    known = entry.dialect.vocabulary.by_name
    for key in prompt.header.written if prompt.header else ():
        field = prompt.field(key)
        is_translated = key in (*_TRANSLATED, _MANUAL, *entry.dialect.manual_keys)
        is_idle = field and (key, javascript.to_string(field.value)) in _WITHOUT_EFFECT
        is_done = is_translated and (key in known or key in ("name", "description", _HINT))
        if field and field.value not in (None, "", []) and not is_done and not is_idle:
            yield key, field


def _other_key(
    entry: Entry, source: Host, target: Host, writer: Writer, key: str, field: Field
) -> Header | Loss:
    assert entry.dialect, "checked by the caller"
    value, written = javascript.to_string(field.value), _as_yaml(entry.read().text, field)
    if key in _FOR_PEOPLE and writer.keeps_other_keys:
        return {key: written}
    if key in _FOR_PEOPLE or key not in entry.dialect.vocabulary.by_name:
        message = f"{quoted(key)} is left out. It has no effect in {source.agent} either."
        return Loss(field.key_span, message, changes_behaviour=False)
    if source.agent == target.agent or key in writer.keys:
        return {key: written}
    if writer.fork and (key, value) == source.writer(entry.kind).fork:
        return dict([writer.fork])
    if key == "model" and (model := writer.model(value)):
        return {key: as_scalar(model)}
    message = f"{quoted(key)} is left out, and {target.agent} has nothing to take its place."
    return Loss(field.key_span, message)


def _as_yaml(text: str, field: Field) -> str:
    """Return a value as it is written, if that is valid YAML on its own."""
    written = Span(field.key_span.end, field.value_span.end).of(text).replace("\r", "")
    if written.startswith(":") and is_yaml(f"key{written}\n") and "---" not in written:
        return written[1:].lstrip(" \t").rstrip()
    return as_scalar(" ".join(javascript.to_string(field.value).split()))
