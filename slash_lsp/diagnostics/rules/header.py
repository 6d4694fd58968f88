"""Frontmatter keys and values that the host will not read as their author means."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, is_one_slip_from
from slash_lsp.diagnostics.registry import Content, content_rule
from slash_lsp.formats.frontmatter import Field
from slash_lsp.formats.javascript import to_string
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key, Vocabulary, type_of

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
_CUT_BY_HASH = r" #[^\s#][^\r\n]*"


@content_rule
def wrong_value(content: Content) -> Iterator[Problem]:
    header, vocabulary = content.prompt.header, content.dialect.vocabulary
    if not header or header.error:
        return
    has_comments = " #" in header.source.text
    for name, written in header.written.items():
        if name in vocabulary.free_text and isinstance(written[0], str) and not has_comments:
            continue
        key = vocabulary.by_name.get(name)
        if key and (field := header.field(name)):
            yield from filter(None, [_value_problem(content.dialect, content.prompt, key, field)])


@content_rule
def misspelled_key(content: Content) -> Iterator[Problem]:
    dialect = content.dialect
    header, known = content.prompt.header, dialect.vocabulary.by_name
    if not header or header.error:
        return
    meanings = {}
    for name in filterfalse(known.__contains__, header.written):
        key = _meant_key(name, header.written[name][0], dialect.vocabulary)
        if key and key.name not in header.written:
            meanings[name] = key
    for name, key in meanings.items():
        value, key_bounds, _ = header.written[name]
        span = header.traced.locate(*key_bounds)
        message = f"{dialect.agent} ignores the key {quoted(name)}. Did you mean `{key.name}`?"
        is_only_one = list(meanings.values()).count(key) == 1
        # Correcting any other key would switch on a behaviour, such as allowing tools.
        is_safe = key.name in ("description", "argument-hint") and not name.endswith("s")
        fix = Fix(f"Change to `{key.name}`", (Edit(span, key.name),), safe=is_safe and is_only_one)
        fixes = (fix,) if type_of(value) in key.types else ()
        yield Problem("frontmatter-value", span, message, fixes=fixes)


def _meant_key(name: str, value: object, vocabulary: Vocabulary) -> Key | None:
    if spelled := _nearest_key(name, vocabulary):
        # With another type of value, as in `descriptions: [a, b]`, a plural is a key of its own.
        return None if name == f"{spelled.name}s" and not isinstance(value, str) else spelled
    for key in vocabulary.keys:
        if key.mistaken_for and key.mistaken_for(name, value):
            return key
    return None


@lru_cache(maxsize=1024)
def _nearest_key(name: str, vocabulary: Vocabulary) -> Key | None:
    letters = re.sub("[-_ ]", "", name.lower())
    for key in vocabulary.keys:
        own = re.sub("[-_]", "", key.name)
        if sorted(letters) == sorted(own) and letters[0] == own[0]:
            return key
        # Two slips away lie other words, such as `decryption`.
        if len(key.name) >= _SHORTEST_KEY_TO_GUESS and is_one_slip_from(letters, own):
            return key
    return None


def _value_problem(dialect: Dialect, prompt: Prompt, key: Key, field: Field) -> Problem | None:
    kind, span = type_of(field.value), field.value_span
    written = span.of(prompt.text)
    effect = f"{dialect.agent} {key.otherwise}"
    if kind not in key.types and not (
        key.choices and to_string(field.value).lower() in key.choices
    ):
        wanted = " or ".join(_TYPE_NAMES[name] for name in key.types if name != "nothing")
        message = f"`{key.name}` must be {wanted}, and this is {_TYPE_NAMES[kind]}, so {effect}."
        if (
            "text" in key.types
            and not key.choices
            and written
            and "\n" not in written
            and written[:2] != "- "
        ):
            fix = Fix(
                "Quote the value", quote_edits(span, written), safe=kind in ("number", "boolean")
            )
            return Problem(
                "frontmatter-value", span, f"{message} Put it in quotes.", key.severity, (fix,)
            )
        advice = "Change it." if written else "Give it a value, or remove the line."
        return Problem(
            "frontmatter-value",
            span if written else field.key_span,
            f"{message} {advice}",
            key.severity,
        )
    if key.choices and kind == "text" and str(field.value).lower() not in key.choices:
        message = f"{quoted(str(field.value))} is no value of `{key.name}`, so {effect}."
        return Problem(
            "frontmatter-value",
            span,
            f"{message} Use one of {', '.join(key.choices)}.",
            key.severity,
        )
    if field.value == written and (cut := re.compile(_CUT_BY_HASH).match(prompt.text, span.end)):
        whole = Span(span.start, span.end + len(cut[0].rstrip()))
        message = f"In YAML ` #` starts a comment, so {dialect.agent} reads only {quoted(written)}."
        fix = Fix("Quote the value", quote_edits(whole, whole.of(prompt.text)))
        return Problem("frontmatter-value", whole, f"{message} Put it in quotes.", fixes=(fix,))
    return None
