"""Headers that a host validates, and refuses for one wrong value."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

from slash_lsp.base.problems import Fix, Problem, change_to, quoted
from slash_lsp.base.text import Span, first_line, is_one_slip_from, line_around
from slash_lsp.catalog.manifests import Shape
from slash_lsp.formats.frontmatter import Field
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import ANYTHING, Key

WORDS: Shape = (lambda value: isinstance(value, str) and value, "text, and not empty")
SWITCH: Shape = (lambda value: isinstance(value, bool), "`true` or `false`")
NUMBER: Shape = (lambda value: type(value) in (int, float), "a number")
COUNT: Shape = (
    lambda value: type(value) in (int, float) and value % 1 == 0 and value > 0,
    "a whole number above 0",
)
MAPPING: Shape = (lambda value: isinstance(value, dict), "a mapping")
_CODE = "frontmatter-value"


def one_of(*choices: str) -> Shape:
    return choices.__contains__, "one of " + ", ".join(f"`{choice}`" for choice in choices)


class StrictKey(NamedTuple):
    name: str
    summary: str
    shape: Shape
    suggestions: tuple[str, ...] = ()
    is_required: bool = False


class Schema:
    def __init__(self, *keys: StrictKey) -> None:
        self._by_name = {key.name: key for key in keys}
        self.keys = [Key(k.name, k.summary, ANYTHING, suggestions=k.suggestions) for k in keys]
        """For completion and hover. They take any type, since `problems` judges that."""

    def wrong(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Map each key whose value is refused to what it must be."""
        shapes = ((name, key.shape) for name, key in self._by_name.items() if name in values)
        return {name: wanted for name, (accepts, wanted) in shapes if not accepts(values[name])}

    def problems(
        self,
        prompt: Prompt,
        effect: str,
        refused_keys: Container[str] = (),
        *,
        is_closed: bool = False,
    ) -> Iterator[Problem]:
        """Report what the host refuses. A closed schema takes no key but its own."""
        written = prompt.header.written if prompt.header else {}
        fields = {name: field for name in written if (field := prompt.field(name))}
        absent = [name for name in self._by_name if name not in fields]
        foreign = []
        for name in (name for name in fields if name not in self._by_name):
            meant = _meant(name, absent) if is_closed or refused_keys else None
            if meant:
                absent.remove(meant)
                span = fields[name].key_span
                message = f"{effect}: it has no key {quoted(name)}. Did you mean `{meant}`?"
                yield Problem(_CODE, span, message, "error", (change_to(span, meant),))
            elif is_closed or name in refused_keys:
                foreign.append(name)
        if foreign:
            names = quoted(", ".join(foreign), 120)
            advice = "Remove it." if len(foreign) == 1 else "Remove them."
            message = f"{effect}: it takes no {names}. {advice}"
            yield Problem(_CODE, fields[foreign[0]].key_span, message, "error")
        if missing := [name for name in absent if self._by_name[name].is_required]:
            names = " and no ".join(f"`{name}`" for name in missing)
            message = f"{effect}: it has no {names}. Add {'both' if missing[1:] else 'one'}."
            yield Problem(_CODE, first_line(prompt.text), message, "error")
        for name, wanted in self.wrong({name: f.value for name, f in fields.items()}).items():
            yield _wrong_value(prompt.text, fields[name], f"{effect}: `{name}` must be {wanted}.")


def _meant(name: str, candidates: list[str]) -> str | None:
    letters = re.sub("[-_ ]", "", name.lower())
    for candidate in candidates:
        own = candidate.replace("_", "")
        # Short keys lie one letter from other words.
        if letters == own or (len(own) > 5 and is_one_slip_from(letters, own)):
            return candidate
    return None


def _wrong_value(text: str, field: Field, message: str) -> Problem:
    start, end = field.key_span.end, line_around(text, field.key_span.end).end
    if field.value is None and (cut := re.compile(r": +(#\S+)\s*").fullmatch(text, start, end)):
        span = Span(*cut.span(1))
        fix = Fix("Quote the value", quote_edits(span, cut[1]))
        message += " In YAML `#` starts a comment, so put it in quotes."
        return Problem(_CODE, span, message, "error", (fix,))
    span = field.value_span if field.value_span.of(text) else field.key_span
    return Problem(_CODE, span, message, "error")
