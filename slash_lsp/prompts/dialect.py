"""How one kind of command file is read and expanded. Hosts subclass this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.base.problems import InputError, Problem
from slash_lsp.base.text import Excerpt, Span, line_around
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Field, Header
from slash_lsp.prompts.inclusions import AttachmentSyntax, shell_caveats
from slash_lsp.prompts.invocations import Invocation, Word, plain_words
from slash_lsp.prompts.vocabulary import Key, Mark, Placeholder, Term

_DESCRIPTION_UNITS = 60


class Prompt(NamedTuple):
    """A command file, taken apart."""

    text: str
    header: Header | None
    body: Excerpt
    problems: tuple[Problem, ...] = ()
    refusal: InputError | None = None
    """Set if the command cannot run, whatever its arguments."""

    def value(self, key: str) -> object:
        return self.header.value(key) if self.header else None

    def field(self, key: str) -> Field | None:
        return self.header.field(key) if self.header else None

    def span_of(self, key: str) -> Span | None:
        field = self.field(key)
        return field.value_span if field else None

    def string(self, key: str) -> str:
        """A field's trimmed text; empty if it is missing or not a string."""
        value = self.value(key)
        return javascript.trim(value) if isinstance(value, str) else ""


class Call(NamedTuple):
    """One use of a command."""

    invocation: Invocation
    path: str = ""
    variables: Mapping[str, str] = {}
    is_bare: bool = False
    """Leave out what the host wraps around every skill, so that hosts can be compared."""


class Dialect:
    """What a dialect derives is cached under it, so equal ones should be one shared instance."""

    agent: str
    """The agent's name, for messages."""
    placeholder_opening = "$"
    first_position = 1
    """The number of the first argument's placeholder."""
    keeps_unfilled = False
    """A position that has no argument stays as it is written."""
    honours_name = False
    """A `name` key replaces the name that the path gives."""
    literal_dollar: str | None = None
    """How to write a `$` that starts no placeholder, if there is a way."""
    key_separator = ": "
    attachments: AttachmentSyntax | None = None
    hides: Callable[[str], bool] | None = None
    """Whether a file's text keeps it out of completion."""
    keys: Sequence[Key] = ()
    """The header keys that mean something to the host."""

    def read(self, text: str) -> Prompt:
        raise NotImplementedError

    def expand(self, prompt: Prompt, call: Call) -> str:
        """What the model gets. Raises InputError where the host fails."""
        raise NotImplementedError

    def words(self, arguments: str) -> Iterable[Word]:
        return plain_words(arguments)

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        """Every place that takes arguments, meant or not."""
        return ()

    def lost_words(
        self, prompt: Prompt, found: Sequence[Placeholder], words: Sequence[Word]
    ) -> list[Word]:
        """The arguments that never reach the model. If none is used, hosts append them."""
        if self.keeps_unfilled and not any(item.name or item.start < len(words) for item in found):
            return []
        bounds = {(item.start, item.stop): item for item in found}.values()
        indexed = enumerate(words if found else ())
        return [word for index, word in indexed if not any(item.takes(index) for item in bounds)]

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        """How the host will change typed arguments. Spans count from their start."""
        return ()

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        """What completion offers in the body."""
        return ()

    def marks(self, prompt: Prompt) -> Iterable[Mark]:
        """The helpers and variables that stand in the body."""
        return ()

    def is_in_header(self, prompt: Prompt, offset: int) -> bool:
        """Also while the header is being typed, and has no closing fence yet."""
        before = prompt.text[:offset]
        return before.startswith("---") and "\n" in before and "\n---" not in before

    def body_problems(self, prompt: Prompt) -> Iterable[Problem]:
        return ()

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        """Where the host's text will differ from `expansion`, or add to it."""
        yield from shell_caveats(self.agent, self.shell_commands(expansion))
        yield from self.attachments.caveats(self.agent, expansion) if self.attachments else ()

    def shell_commands(self, text: str) -> Iterable[str]:
        """What the host would run, to put the output into this text."""
        return ()

    def description(self, prompt: Prompt) -> str:
        return prompt.string("description") or opening_line(prompt.body.text)

    def hint(self, prompt: Prompt) -> str | None:
        value = prompt.value("argument-hint")
        # `[file]` is a list to YAML, but its author means the text.
        if not isinstance(value, str | None) and (span := prompt.span_of("argument-hint")):
            value = span.of(prompt.text)
        return " ".join(str(value or "").split()) or None

    def name_span(self, prompt: Prompt) -> Span | None:
        """Where the file names itself, if that outranks its path."""
        return prompt.span_of("name") if self.honours_name and prompt.string("name") else None


def opening_line(body: str, *, trimmed: bool = True) -> str:
    """The first line that is not blank, cut to length: the description of last resort."""
    content = len(body) - len(body.lstrip(javascript.WHITESPACE))
    if content == len(body):
        return ""
    line = line_around(body, content).of(body)
    line = javascript.trim(line) if trimmed else line
    if javascript.length(line) <= _DESCRIPTION_UNITS:
        return line
    units = javascript.code_units(line[:_DESCRIPTION_UNITS])[: 2 * _DESCRIPTION_UNITS]
    return units.decode("utf-16-be", "ignore") + "..."
