"""The names of commands, subagents and skills in a text, and what each one reaches.

Names are found by their spelling alone, which is quick. The Markdown around one is parsed only
when somebody wants that name.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from slash_lsp.base.text import Span, line_around
from slash_lsp.catalog.parts import Definition
from slash_lsp.formats import javascript
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts import all_hosts
from slash_lsp.index.documents import Document
from slash_lsp.index.prose import is_about_routes, names_a_folder, surroundings
from slash_lsp.index.records import Reference, ReferenceKind, SearchedText
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key

SUBAGENT_PARAMETER = "subagent_type"
SCRIPT_ENDINGS = (".sh", ".py", ".js", ".mjs", ".ts")
LOOK_AROUND = 2000

# Korean, Thai and others put no space after a Latin name, so a word is either all European
# letters or has none. Large ranges are slow to compile.
_WORD = r"(?:[0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u052f\u1e00-\u1fbc]++|[^\W_0-9A-Za-z]++)"
_NAME = rf"{_WORD}(?:(?:[-_]++|[:./]){_WORD})*+"
# It stands after the sigil, since a pattern that starts with a literal is searched far faster.
_BEFORE_A_CALL = (
    r"(?:(?<![ -~].)|(?<=[ `(\"'|\[>,].)|(?<=\\n.)|(?<=\s[*_].)|(?<=\s\*\*.)|(?<=^[*_].)"
    r"|(?<=^\*\*.))(?<!\]\(.)"
)
# In JSON and TOML strings, a line end is spelled with a backslash.
_AFTER_A_CALL = r"(?![A-Za-z0-9/{=#-]|_\w|\\(?![nrt\"])|[.:?]\w)"
BEFORE_A_SUBAGENT = rf"{SUBAGENT_PARAMETER}(?:\\?[\"'`*]){{0,3}}[ \t]*+[:=]\**+[ \t]*+"
_QUOTE = r"\\?[\"'`]"
_PLAIN = r"\w[\w:.-]*(?<![:.-])"
_SUBAGENT = (
    rf"(?:{BEFORE_A_SUBAGENT}|{SUBAGENT_PARAMETER}`? (?:of |set to )?)"
    rf"(?:{_QUOTE}){{1,2}}(\w[\w:. -]{{0,200}}+){_QUOTE}"
    # Without quotes, a word that more words follow starts a sentence.
    rf"|{BEFORE_A_SUBAGENT}(?>({_PLAIN}))(?=[`,)]|\.?[ \t]*+(?:[\r\n#(]|\Z))"
    rf"|{BEFORE_A_SUBAGENT}(?=\w++[:-]\w)(?>({_PLAIN}))(?=\.?\s)"
)
# A permission rule, or a call of the tool.
_IN_PARENTHESES: dict[str, ReferenceKind] = {
    "Skill(": "skill",
    "Agent(": "subagent",
    "Task(": "subagent",
}
_TOOL_ARGUMENT = rf"(?<!\w)(?:skill ?[:=] ?)?(?:{_QUOTE})?(?>({_PLAIN}))(?=[ )]|:\*|{_QUOTE}[,)])"


class Name(NamedTuple):
    """What may be a reference, going by its spelling."""

    span: Span
    kind: ReferenceKind
    target: str
    key: str | None = None

    @property
    def whole(self) -> Span:
        """Its span with the sigil."""
        return Span(self.span.end - len(self.target), self.span.end)


class _Grammar(NamedTuple):
    sigils: str
    pattern: str


def written_names(view: HostView, document: Document) -> Iterable[Name]:
    """Return all of a document's names. Those of a command's or subagent's file stay with it."""
    own, grammar = document.definition(view), _grammar(view)
    everywhere = Span(0, len(document.text))
    # During a scan the project may lag behind the buffer.
    if not own or not own.file or own.file.text != document.text:
        return _in_text(grammar, document.text, everywhere)
    return own.file.derived(
        (written_names, grammar, own.dialect),
        lambda: (*_in_header(own), *_in_text(grammar, document.text, everywhere)),
    )


def names_near(view: HostView, document: Document, offset: int) -> Iterator[Name]:
    """Yield the names that might touch an offset, without reading the whole text."""
    own, line = document.definition(view), line_around(document.text, offset)
    if own and own.file and own.file.text == document.text:
        yield from _in_header(own)
    nearby = Span(max(line.start, offset - LOOK_AROUND), min(line.end, offset + LOOK_AROUND))
    yield from _in_text(_grammar(view), document.text, nearby)


def name_references(
    view: HostView, source: SearchedText, is_wanted: Callable[[Name], object]
) -> Iterator[Reference]:
    return as_references(view, source, filter(is_wanted, written_names(view, source.document)))


def as_references(
    view: HostView, source: SearchedText, names: Iterable[Name]
) -> Iterator[Reference]:
    """Judge names by the words around them. One that is plainly a route or a path is left out."""
    reader = _Reader(view, source.document)
    for name in names:
        is_certain = reader.is_call(name) if name.kind == "command" else True
        if is_certain is not None:
            yield Reference(source, name.span, name.kind, name.target, is_certain, name.key)


def resolve(view: HostView, document: Document, name: Name | Reference) -> Definition | None:
    """Return what the host reaches by a name that stands in this document."""
    if name.kind == "subagent":
        return view.catalog.find_part(name.target)
    if name.kind == "command":
        match = view.router.first_match(name.target)
        return match.entry if match else None
    # In its header, a package's subagent finds the package's skills by their bare names.
    own = document.definition(view) if name.key else None
    spellings = (name.target, own.origin.prefix + name.target) if own else (name.target,)
    found = (view.catalog.find(each, ("skill", "file")) for each in spellings)
    return next(filter(None, found), None)


def _grammar(view: HostView) -> _Grammar:
    """Return the pattern of a command's name, which also admits the project's unusual ones."""

    def build() -> _Grammar:
        sigils = "".join(sorted({step.sigil for step in view.host.route.steps}))
        names = {name for entry in view.catalog.entries for name in entry.callable_names}
        is_usual = re.compile(r"(?a)[^\W_]++(?:[-_:./][^\W_]++)*+").fullmatch
        unusual = (n for n in names if n and not is_usual(n) and not re.fullmatch(_NAME, n))
        longest_first = sorted(unusual, key=lambda name: (-len(name), name))
        choices = "|".join((*map(re.escape, longest_first), _NAME))
        pattern = f"(?m)[{re.escape(sigils)}]{_BEFORE_A_CALL}({choices}){_AFTER_A_CALL}"
        return _Grammar(sigils, pattern)

    return view.catalog.derived(_grammar, build)


def _in_text(grammar: _Grammar, text: str, within: Span) -> Iterator[Name]:
    if any(map(text.__contains__, grammar.sigils)):
        for match in re.compile(grammar.pattern).finditer(text, *within):
            yield Name(Span(*match.span(1)), "command", match[0])
    if "_" in text and text.find(SUBAGENT_PARAMETER, *within) >= 0:
        for match in re.compile(_SUBAGENT).finditer(text, *within):
            span = Span(*match.span(match.lastindex or 0))
            yield Name(span, "subagent", span.of(text), SUBAGENT_PARAMETER)
    last = text.rfind("(", *within)
    for opening, kind in _IN_PARENTHESES.items():
        if text.find(opening, within.start, last + 1) >= 0:
            pattern = re.compile(rf"\b{re.escape(opening)}{_TOOL_ARGUMENT}")
            for match in pattern.finditer(text, *within):
                yield Name(Span(*match.span(1)), kind, match[1])


def _in_header(own: Definition) -> Iterator[Name]:
    for key in own.dialect.vocabulary.referring if own.dialect and not own.span else ():
        yield from _values_of(own.read(), key)


def _values_of(prompt: Prompt, key: Key) -> Iterator[Name]:
    if not key.refers_to or not (field := prompt.field(key.name)):
        return
    if key.types == ("list",) and not isinstance(field.value, list):
        return  # The host ignores the key.
    items: Sequence[object] = field.value if isinstance(field.value, list) else [field.value]
    lead = r"(?:^|[\[,]|- )"
    if through := key.refers_through:
        items = [item.get(through) for item in items if isinstance(item, dict)]
        lead = rf"\b{re.escape(through)}[\"']?:"
    elif isinstance(field.value, str) and "list" in key.types:
        items, lead = re.findall(r"[^\s,]+", field.value), r"(?:^|[\s,])"
    written, position = field.value_span.of(prompt.text), 0
    names = (item.strip() for item in items if isinstance(item, str))
    for name in (name for name in names if name not in ("", "*")):  # A star stands for all.
        pattern = re.compile(rf"{lead}\s*+[\"']?({re.escape(name)})(?![\w:.-])")
        if name != "*" and (match := pattern.search(written, position)):
            span, position = Span(*match.span(1)), match.end()
            yield Name(span.shifted(field.value_span.start), key.refers_to, name, key.name)


class _Reader:
    """Tells a call from a route or a path, in one document."""

    def __init__(self, view: HostView, document: Document) -> None:
        self._view, self._document = view, document
        self._code = CodeRegions(document.text)

    def is_call(self, name: Name) -> bool | None:
        """True if it surely is one, False if it may be, and None if it is not."""
        text, start = self._document.text, name.span.start - 1
        if self._is_live(name):
            return True
        around = surroundings(text, self._code, Span(start, name.span.end))
        if text.endswith("`", 0, start) and self._code.at(start - 1) and not self._code.at(start):
            return None  # As in `folder`/name.
        if self._is_foreign:
            return None if around.is_route else False
        if around.calls_it_a_command:
            return True
        may_be_path = (
            self._has_routes
            or around.names_paths
            or names_a_folder(Disk(self._view.environment), name.target[1:])
        )
        if around.is_route or (may_be_path and around.is_in_program):
            return None
        is_plain = (around.is_call or around.stands_out) and not around.is_in_program
        return is_plain and (not may_be_path or ":" in name.target or text[start] != "/")

    def _is_live(self, name: Name) -> bool:
        steps, sigil = self._view.host.route.steps, name.target[0]
        return self._document.is_chat and (
            name.span.start - 1 == self._opening
            or any(step.calls_anywhere and step.sigil == sigil for step in steps)
        )

    @cached_property
    def _opening(self) -> int:
        return opening_of(self._view, self._document.text)

    @cached_property
    def _has_routes(self) -> bool:
        return is_about_routes(self._document.text)

    @cached_property
    def _is_foreign(self) -> bool:
        """Whether it is a script, or another agent's instructions."""
        name = os.path.basename(self._document.key or "")
        return name.endswith(SCRIPT_ENDINGS) or (
            name not in self._view.host.patterns.weak_signs
            and any(name in host.patterns.weak_signs for host in all_hosts())
        )


def opening_of(view: HostView, message: str) -> int:
    """Return the offset at which the host looks for a message's command."""
    is_trimmed = view.host.route.trims_interactive_input
    return len(message) - len(message.lstrip(javascript.WHITESPACE)) if is_trimmed else 0
