"""Frontmatter keys and values that the host will not read as their author means."""

import re
from collections.abc import Iterator
from functools import lru_cache

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.diagnostics.registry import Content, content_rule
from slash_lsp.formats.frontmatter import Field
from slash_lsp.formats.javascript import to_string
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key, type_of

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


@content_rule
def wrong_value(content: Content) -> Iterator[Problem]:
    _, dialect, prompt = content
    header = prompt.header
    if not header or header.error:
        return
    has_comments = " #" in header.source.text
    for name, (value, _, _) in header.written.items():
        key = dialect.vocabulary.by_name.get(name)
        is_suspect = key and (has_comments or key.choices or type_of(value) not in key.types)
        field = header.field(name) if is_suspect else None
        if key and field and (problem := _value_problem(dialect, prompt, key, field)):
            yield problem


@content_rule
def misspelled_key(content: Content) -> Iterator[Problem]:
    _, dialect, prompt = content
    header, known = prompt.header, dialect.vocabulary.by_name
    if not header or header.error:
        return
    for name, (_, key_bounds, _) in header.written.items():
        meant = None if name in known else _meant_key(name, tuple(known))
        if meant and meant not in header.written:
            span = header.traced.locate(*key_bounds)
            message = f"{dialect.agent} ignores the key {quoted(name)}. Did you mean `{meant}`?"
            # Correcting any other key would switch on a behaviour, such as allowing tools.
            is_safe = meant in ("description", "argument-hint")
            fix = Fix(f"Change to `{meant}`", (Edit(span, meant),), safe=is_safe)
            yield Problem("frontmatter-value", span, message, fixes=(fix,))


@lru_cache(maxsize=1024)
def _meant_key(name: str, known: tuple[str, ...]) -> str | None:
    letters = re.sub("[-_ ]", "", name.lower())
    for key in known:
        own = re.sub("[-_]", "", key)
        if sorted(letters) == sorted(own) and letters[0] == own[0]:
            return key
        if (
            len(key) >= _SHORTEST_KEY_TO_GUESS
            and abs(len(letters) - len(own)) <= 1
            and len(set(letters) ^ set(own)) <= 2
        ):
            from rapidfuzz.distance import OSA

            if OSA.distance(letters, own) <= (2 if len(own) > 10 else 1):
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
    if field.value == written and (cut := _CUT_BY_HASH.match(prompt.text, span.end)):
        whole = Span(span.start, span.end + len(cut[0].rstrip()))
        message = f"In YAML ` #` starts a comment, so {dialect.agent} reads only {quoted(written)}."
        fix = Fix("Quote the value", quote_edits(whole, whole.of(prompt.text)))
        return Problem("frontmatter-value", whole, f"{message} Put it in quotes.", fixes=(fix,))
    return None
