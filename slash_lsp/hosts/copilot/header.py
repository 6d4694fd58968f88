"""A header as VS Code reads it: every scalar is text, and reading stops where YAML would fail."""

import re
from itertools import islice

from slash_lsp.base import limits
from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, line_around
from slash_lsp.formats.frontmatter import Header
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.formats.yaml import Written, read_flat
from slash_lsp.formats.yaml_quoting import is_yaml, quote_edits
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.copilot.header_tokens import Token, tokens
from slash_lsp.prompts.header_checks import header_problems, unclosed_header
from slash_lsp.prompts.header_edits import line_ending

_BLANK = re.sub("[\r\n]", "", WHITESPACE)
_FENCE = re.compile(rf"---(?<![^\r\n]---)[{_BLANK}]*+(?:\r\n?|\n|\Z)")
_SCALARS = ("plain", "quoted", "unclosed", "block")
_SWITCHES = ("user-invocable", "disable-model-invocation")
_TOO_LARGE = (
    f"The header nests deeper than {limits.NESTING} or holds over {limits.YAML_NODES:,} values. "
    "Simplify it."
)


def read_header(text: str) -> tuple[Header | None, int, tuple[Problem, ...]]:
    """Return the header, where the body starts, and what is wrong."""
    if not (opening := _FENCE.match(text)):
        return None, 0, header_problems(text, None, "")
    closing = _FENCE.search(text, opening.end())
    end, body = closing.span() if closing else (len(text), len(text))
    source = Excerpt(text).cut(opening.end(), end)
    if closing and (fields := flat_fields(source.text)):
        return Header(source, fields, source), body, ()
    try:
        reader = _Reader(source.text)
        is_mapping = isinstance(reader.node(-1), dict)
    except InputError as error:
        fault = error.as_fault()._replace(span=Span(0, 3))
        return Header(source, {}, source, fault), body, (fault.as_problem(),)
    header = Header(source, reader.fields if is_mapping else {}, source)
    if not closing:
        return header, body, unclosed_header(text, "so the model gets its keys as text")
    problem = _unread(reader, source.text, is_mapping=is_mapping)
    if not problem:
        return header, body, ()
    # `[a] [b]` would be reported a second time, as a list where text belongs.
    kept = {
        key: (value, key_bounds, bounds)
        for key, (value, key_bounds, bounds) in header.written.items()
        if not (isinstance(value, list) and bounds[0] == problem.span.start)
    }
    return header._replace(written=kept), body, (problem.shifted(opening.end()),)


def flat_fields(text: str) -> dict[str, Written] | None:
    """Read a header on which VS Code and YAML agree: plain lines, with text for every value."""
    fields = read_flat(text)
    if not fields or not fields.keys().isdisjoint(_SWITCHES):
        return None
    return fields if {type(value) for value, _, _ in fields.values()} == {str} else None


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens = list(islice(tokens(text), limits.YAML_NODES))
        if self.tokens[-1].kind != "end":
            raise InputError("limit", _TOO_LARGE)
        self.fields: dict[str, Written] = {}
        self._at = self._depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self._at]

    def node(self, parent: int) -> object:
        """Read what starts a line, or follows a dash."""
        if self.next.kind == "-":
            return self._sequence(self.next.column)
        return self._mapping() if self._is_at_key() else self._inline(parent)

    def _take(self) -> Token:
        token = self.next
        self._at += token.kind != "end"
        return token

    def _is_at_key(self) -> bool:
        after = self.tokens[self._at + 1] if self.next.kind in _SCALARS else None
        return bool(after and after.kind == ":" and not after.breaks)

    def _indent(self) -> int:
        """Return the next token's indent. Text that is left over on a line has none."""
        return self.next.column if self.next.breaks else 0

    def _enter(self) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise InputError("limit", _TOO_LARGE)

    def _mapping(self) -> dict[str, object]:
        self._enter()
        indent, entries = self.next.column, dict[str, object]()
        while self._is_at_key() and (not entries or self._indent() >= indent):
            key, _ = self._take(), self._take()
            first = self._at
            value: object = ""
            if not self.next.breaks and self.next.kind != "-":
                value = self._inline(indent)
            elif self._indent() == indent and self.next.kind == "-":
                value = self._sequence(indent)
            elif self._indent() > indent:
                value = self.node(indent)
            self._note(entries, key, first, value)
        self._depth -= 1
        return entries

    def _note(self, entries: dict[str, object], key: Token, first: int, value: object) -> None:
        """Keep an entry, unless its key came before."""
        entries.setdefault(key.value, value)
        if self._depth == 1:
            end = self.tokens[self._at - 1].end
            if key.value in _SWITCHES and value in ("true", "false"):
                value = value == "true"
            bounds = (min(self.tokens[first].start, end), end)
            self.fields.setdefault(key.value, (value, (key.start, key.end), bounds))

    def _sequence(self, indent: int) -> list[object]:
        self._enter()
        items: list[object] = []
        while self.next.kind == "-" and (not items or self._indent() >= indent):
            self._take()
            has_item = not self.next.breaks or self._indent() > indent
            items.append(self.node(indent) if has_item else "")
        self._depth -= 1
        return items

    def _inline(self, parent: int) -> object:
        if self.next.kind in ("[", "{"):
            return self._bracketed()
        if self.next.kind not in _SCALARS:
            return ""
        first = self._take()
        parts = [first.value]
        while first.kind == "plain" and self._continues(parent):
            token = self._take()
            parts.append("\n" * (token.breaks - 1) or " ")
            if token.kind != "-":
                parts.append(token.value)
            elif self.next.kind in _SCALARS and not self.next.breaks:
                parts.append(f"- {self._take().value}")
            else:
                parts.append("-")
        return "".join(parts)

    def _continues(self, parent: int) -> bool:
        token = self.next
        is_below = bool(token.breaks) and token.column > parent and not token.follows_comment
        return is_below and token.kind in (*_SCALARS, "-") and not self._is_at_key()

    def _bracketed(self) -> object:
        self._enter()
        closing = "]" if self._take().kind == "[" else "}"
        items, entries = list[object](), dict[str, object]()
        while self.next.kind not in (closing, "end"):
            key = self.next
            if closing == "]":
                if key.kind in (*_SCALARS, "[", "{"):
                    items.append(self._item())
                else:
                    self._take()
            elif key.kind in _SCALARS:
                self._item()
                has_value = self._accept(":")
                self._note(entries, key, self._at, self._item() if has_value else "")
                self._accept(",")
            else:
                break
        self._accept(closing)
        self._depth -= 1
        return items if closing == "]" else entries

    def _item(self) -> object:
        if self.next.kind not in _SCALARS:
            return self._inline(0)
        first = self._take()
        parts = [first.value]
        while first.kind == self.next.kind == "plain" and self.next.breaks:
            parts.append(self._take().value)
        return " ".join(parts)

    def _accept(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self._take())


def _unread(reader: _Reader, text: str, *, is_mapping: bool) -> Problem | None:
    """Report where reading stops or goes astray, if text is lost by it."""
    if unclosed := _unclosed(reader.tokens):
        message = (
            f"This {quoted(text[unclosed.start])} is never closed, so {AGENT} takes the rest of "
            "the header for its content. Close it."
        )
        return Problem("frontmatter-syntax", Span(unclosed.start, unclosed.start + 1), message)
    stop = reader.next if is_mapping else reader.tokens[0]
    if stop.kind == "end":
        return None
    line_end = len(text[: line_around(text, stop.start).end].rstrip())
    effect = f"{AGENT} stops reading the header here, and ignores the rest of it."
    start = max((bounds[0] for _, _, bounds in reader.fields.values()), default=0)
    if stop.breaks or not is_mapping or "\n" in text[start : stop.start]:
        span = Span(stop.start, max(stop.start, line_end))
        if is_mapping and (block := _as_block(reader, text, start)):
            message = f"{effect} Write `>-` after the key, and start its text on the next line."
            return Problem("frontmatter-syntax", span, message, fixes=(block,))
        message = f"{effect} Write each entry as `key: value`, with a space after the colon."
        return Problem("frontmatter-syntax", span, message)
    value = Span(start, max(start, line_end))
    fix = Fix("Quote the value", quote_edits(value, value.of(text)))
    return Problem("frontmatter-syntax", value, f"{effect} Put the value in quotes.", fixes=(fix,))


def _as_block(reader: _Reader, text: str, start: int) -> Fix | None:
    """Mend the value at `start`, if it is plain text that goes on over lines, as YAML allows."""
    keys = (
        key for value, key, at in reader.fields.values() if at[0] == start and type(value) is str
    )
    key, below = next(keys, None), re.compile(r".*\n\s*?( +)\S").match(text, start)
    if not key or not below or text[start] in "\"'|>&!" or not is_yaml(text):
        return None
    opening = f": >-{line_ending(text)}{below[1]}"
    return Fix("Make the value a block", (Edit(Span(key[1], start), opening),))


def _unclosed(found: list[Token]) -> Token | None:
    opened = []
    for token in found:
        if token.kind == "unclosed":
            return token
        if token.kind in ("[", "{"):
            opened.append(token)
        elif token.kind in ("]", "}"):
            opened.pop()
    return opened[0] if opened else None
