"""Frontmatter keys and values that the host will not read as their author means."""

import re
from collections.abc import Iterator
from functools import lru_cache

from slash_lsp.base.codes import Severity
from slash_lsp.base.problems import Fix, Problem, change_to, quoted
from slash_lsp.base.text import Span, is_one_slip_from
from slash_lsp.diagnostics.registry import Reading, header_rule
from slash_lsp.formats.frontmatter import Field
from slash_lsp.formats.javascript import to_string
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.prompts.vocabulary import Key, Vocabulary, type_of

QUOTE_VALUE = "Quote the value"
"""The fix for a value that YAML itself misreads, and so every agent."""
_CODE = "frontmatter-value"
# Short keys lie one letter from ordinary words: `mode`, `agents`, `content`.
_SHORTEST_KEY_TO_GUESS = 9
_TYPE_NAMES = {
    "text": "text",
    "boolean": "true or false",
    "number": "a number",
    "list": "a list",
    "mapping": "a mapping",
    "nothing": "empty",
}
_CUT_BY_HASH = re.compile(r" #[^\s#][^\r\n]*")


@header_rule
def wrong_value(reading: Reading) -> Iterator[Problem]:
    header, vocabulary = reading.prompt.header, reading.dialect.vocabulary
    if not header or header.error:
        return
    has_comments = " #" in header.source.text
    for name in header.written:
        # Plain text needs no check, and finding its span would add a tenth to a run.
        is_text = name in vocabulary.free_text and isinstance(header.value(name), str)
        if is_text and not has_comments:
            continue
        if (key := vocabulary.by_name.get(name)) and (field := header.field(name)):
            yield from _value_problems(reading, key, field)


@header_rule
def misspelled_key(reading: Reading) -> Iterator[Problem]:
    dialect = reading.dialect
    header, known = reading.prompt.header, dialect.vocabulary.by_name
    if not header or header.error:
        return
    meanings = {
        name: key
        for name in header.written
        if name not in known
        if (key := _meant_key(name, header.value(name), dialect.vocabulary))
        if key.name not in header.written
    }
    for name, key in meanings.items():
        field = header.field(name)
        assert field, "the key is written"
        span = field.key_span
        if any(problem.span == span for problem in reading.prompt.problems):
            continue  # The host refuses the key, which is worse than ignoring it.
        effect = f", so {key.if_absent}" if key.if_absent else ""
        message = (
            f"{dialect.agent} ignores the key {quoted(name)}{effect}. Did you mean `{key.name}`?"
        )
        is_only_one = list(meanings.values()).count(key) == 1
        # Correcting any other key would switch on a behaviour, such as allowing tools.
        is_safe = key.name in ("description", "argument-hint") and not name.endswith("s")
        fix = change_to(span, key.name, safe=is_safe and is_only_one)
        fixes = (fix,) if type_of(field.value) in key.types else ()
        is_idle = key.severity == "hint" or to_string(field.value).lower() in key.harmless
        is_idle = is_idle or _may_be_own_key(name, key, dialect.vocabulary)
        yield Problem(
            _CODE, span, message, "hint" if is_idle else None, fixes, shared_cause=message
        )


def _may_be_own_key(name: str, key: Key, vocabulary: Vocabulary) -> bool:
    """Whether only its meaning is like the host's key, and nothing goes wrong without that."""
    is_alike = _nearest_key(name, vocabulary) or any(w in name.lower() for w in key.name.split("-"))
    return not (is_alike or key.if_absent)


def _meant_key(name: str, value: object, vocabulary: Vocabulary) -> Key | None:
    if spelled := _nearest_key(name, vocabulary):
        # With another type of value, as in `descriptions: [a, b]`, a plural is a key of its own.
        return None if name == f"{spelled.name}s" and not isinstance(value, str) else spelled
    return next(
        (k for k in vocabulary.keys if k.mistaken_for and k.mistaken_for(name, value)), None
    )


@lru_cache(maxsize=1024)
def _nearest_key(name: str, vocabulary: Vocabulary) -> Key | None:
    letters = re.sub("[-_ ]", "", name.lower())
    for key in vocabulary.keys:
        own = re.sub("[-_]", "", key.name.lower())
        if sorted(letters) == sorted(own) and letters[0] == own[0]:
            return key
        # Two slips away lie other words, such as `decryption`.
        if len(key.name) >= _SHORTEST_KEY_TO_GUESS and is_one_slip_from(letters, own):
            return key
    return None


def _value_problems(reading: Reading, key: Key, field: Field) -> Iterator[Problem]:
    agent, text = reading.dialect.agent, reading.prompt.text
    kind, span = type_of(field.value), field.value_span
    written, effect = span.of(text), f"{agent} {key.otherwise}"
    is_choice = bool(key.choices) and to_string(field.value).lower() in key.choices + key.harmless
    if kind not in key.types and not is_choice:
        wanted = " or ".join(_TYPE_NAMES[name] for name in key.types if name != "nothing")
        message = f"`{key.name}` must be {wanted}, and this is {_TYPE_NAMES[kind]}, so {effect}."
        is_inline = written and "\n" not in written and not written.startswith("- ")
        if "text" in key.types and not key.choices and is_inline:
            is_safe = kind in ("number", "boolean")
            fix = Fix(QUOTE_VALUE, quote_edits(span, written), safe=is_safe)
            yield Problem(_CODE, span, f"{message} Put it in quotes.", key.severity, (fix,))
        else:
            change = f"Use {' or '.join(key.choices)}, or remove the key." if key.choices else ""
            advice = (change or "Change it.") if written else "Give it a value, or remove the line."
            place = span if written else field.key_span
            yield Problem(_CODE, place, f"{message} {advice}", key.severity)
    elif key.choices and kind == "text" and not is_choice:
        message = f"{quoted(str(field.value))} is no value of `{key.name}`, so {effect}."
        yield Problem(_CODE, span, f"{message} Use one of {', '.join(key.choices)}.", key.severity)
    elif field.value == written and (cut := _CUT_BY_HASH.match(text, span.end)):
        whole = Span(span.start, span.end + len(cut[0].rstrip()))
        message = f"In YAML ` #` starts a comment, so {agent} reads only {quoted(written)}."
        fix = Fix(QUOTE_VALUE, quote_edits(whole, whole.of(text)))
        severity: Severity | None = "hint" if key.severity == "hint" else None
        yield Problem(_CODE, whole, f"{message} Put it in quotes.", severity, (fix,))
