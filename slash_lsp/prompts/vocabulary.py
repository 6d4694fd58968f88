"""What a dialect understands: its frontmatter keys, placeholders and helpers."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from slash_lsp.base.codes import Severity
from slash_lsp.base.text import Edit, Span
from slash_lsp.prompts.header_edits import add_header_line
from slash_lsp.prompts.prompt import Prompt

ValueType = Literal["text", "boolean", "number", "list", "mapping", "nothing"]
ANYTHING: tuple[ValueType, ...] = ("text", "boolean", "number", "list", "mapping", "nothing")
_TYPES: dict[type, ValueType] = {
    str: "text",
    bool: "boolean",
    float: "number",
    list: "list",
    type(None): "nothing",
}


class Key(NamedTuple):
    name: str
    summary: str
    types: tuple[ValueType, ...] = ("text",)
    choices: tuple[str, ...] = ()
    otherwise: str = "ignores it"
    """What the host does with a wrong value."""
    severity: Severity | None = None
    mistaken_for: Callable[[str, object], bool] | None = None
    """Whether another key and its value were meant as this one, beyond a slip in spelling."""
    suggestions: tuple[str, ...] = ()
    """Values to offer where others are valid too."""
    harmless: tuple[str, ...] = ()
    """Values, choices or not, that ask for what the host does without the key."""
    is_often_shared: bool = False
    """Whether the values that other commands give it are worth offering."""
    if_absent: str | None = None
    """What follows when the host does not find it, if that may surprise."""
    refers_to: Literal["subagent", "skill"] | None = None
    """What its value names, or each item of its list."""
    refers_through: str | None = None
    """The key that holds the name, if the items are mappings: `agent` for `handoffs[].agent`."""
    if_unknown: str | None = None
    """What the host does when that name reaches nothing, if `dead-reference` is to say so."""
    needs: tuple[str, str] | None = None
    """The key and value without which the host does not look at that name."""
    barred_by: str | None = None
    """The switch in the named file's header that makes the host treat it as unknown."""


ARGUMENT_HINT = Key(
    "argument-hint", "The arguments, as shown beside the name: `<required> [optional]`.", ANYTHING
)


class Term(NamedTuple):
    """A placeholder or helper, for completion and hover."""

    text: str
    summary: str
    kind: Literal["placeholder", "helper"] = "placeholder"
    usage: str | None = None


class Mark(NamedTuple):
    """A term where it stands in a file."""

    span: Span
    term: Term


class Vocabulary:
    """The keys and terms that mean something in one kind of file."""

    key_separator = ": "

    def __init__(self, *keys: Key, terms: Iterable[Term] = ()) -> None:
        self.keys, self._terms = keys, tuple(terms)
        self.by_name = {key.name: key for key in keys}
        self.referring = [key for key in keys if key.refers_to]
        self.free_text = {key.name for key in keys if "text" in key.types and not key.choices}
        """The keys for which any text is valid."""

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        """Return what completion offers in the body."""
        return self._terms

    def marks(self, prompt: Prompt) -> Iterable[Mark]:
        """Find the helpers and variables that stand in the body."""
        return ()

    def comments(self, text: str) -> Iterable[Span]:
        """Find the comments that the model never sees: by default, those of a YAML header."""
        header = re.match(r"---[ \t]*\r?\n(?:(?!---).*\n)*+(?=---)", text)
        comments = re.finditer(r"(?<!\S)#[^\r\n]*", header[0] if header else "")
        return (Span(*comment.span()) for comment in comments)

    def add_comment(self, prompt: Prompt, comment: str) -> Edit | None:
        """Return the edit that adds such a comment, if the file has a place for one."""
        return add_header_line(prompt, comment) if prompt.header or not prompt.problems else None

    def is_in_header(self, prompt: Prompt, offset: int) -> bool:
        """Whether the offset is in the header, even one that has no closing fence yet."""
        before = prompt.text[:offset]
        return before.startswith("---") and "\n" in before and "\n---" not in before


SKILL_VOCABULARY = Vocabulary(
    Key("name", "The skill's name."), Key("description", "When the model should use it.")
)


def type_of(value: object) -> ValueType:
    return _TYPES.get(type(value), "mapping")
