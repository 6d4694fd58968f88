"""A candidate for a command name, and where it came from."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Literal, NamedTuple, TypeVar

from slash_lsp.base.text import Span
from slash_lsp.catalog.files import SourceFile
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt

Kind = Literal[
    "builtin",
    "extension",
    "custom",
    "skill",
    "file",
    "bundled",
    "template",
    "workflow",
    "agent",
    "hook",
]
Status = Literal["active", "shadowed", "not-loaded"]
_Value = TypeVar("_Value")


class Origin(NamedTuple):
    """A place that commands come from: usually one directory."""

    kind: Kind
    provider: str
    level: str | None
    source: str
    """The display name, such as `via OMP Project`."""
    directory: str | None = None
    variables: Mapping[str, str] = {}
    """Values that the dialect may put into the text, such as a plugin's root."""
    prefix: str = ""
    """What the host puts before each name from here, such as `skill:`."""
    separator: str | None = None
    """What joins folders in a name, if they are part of it."""
    is_installed: bool = False
    """Whether it is an installed copy, which is not the user's to change."""
    package: str | None = None
    """The name of the plugin or extension that it belongs to."""
    is_published: bool = False
    """Whether it lies in a source repository, to be used in other people's projects."""
    failure: str | None = None
    """Why its package does not load, if so."""

    @property
    def is_loose(self) -> bool:
        """Whether it is published outside any package, and so for every agent."""
        return self.is_published and not self.package

    @property
    def label(self) -> str:
        """The source without parentheses, so that it can be nested in a pair."""
        return self.source.replace("(", "").replace(")", "")


class Subcommand(NamedTuple):
    name: str
    usage: str | None
    description: str


class Declaration(NamedTuple):
    """What is known of a command that is code, not a prompt."""

    description: str = ""
    hint: str | None = None
    subcommands: tuple[Subcommand, ...] = ()
    takes_arguments: bool = True
    span: Span | None = None
    """The span of its name in the source file."""
    handler: Callable[..., object] | None = None
    caveat: str | None = None
    is_nameless: bool = False
    """Whether its name is computed, so that any message might be for it."""


BUILT_IN = Origin("builtin", "builtin", None, "built-in")


class Entry(NamedTuple):
    name: str
    origin: Origin
    path: str | None = None
    file: SourceFile | None = None
    dialect: Dialect | None = None
    aliases: tuple[str, ...] = ()
    status: Status = "active"
    reason: str | None = None
    """Why it is shadowed or not loaded."""
    shadowed_by: str | None = None
    is_deliberate: bool = False
    """Whether its status needs no warning: a setting asks for it, or it is reported elsewhere."""
    is_blocked: bool = False
    """Not loaded, because of its package's manifest, but still checked."""
    declaration: Declaration = Declaration()
    former_name: str | None = None
    """Its name before a clash, on a host that renames clashing commands."""
    proper_path: str | None = None
    """Where a misnamed or misplaced file would load."""
    is_renamed_only_interactively: bool = False
    """Whether input that is not interactive calls it by its `former_name`."""
    is_loaded_for_model: bool = False
    """Not loaded as a command, by a setting, but still a skill that the model may be told of."""
    missed_name: str | None = None
    """A name that its `name` key asks for, but that does not call it."""

    @property
    def kind(self) -> Kind:
        return self.origin.kind

    @property
    def span(self) -> Span | None:
        """The span of its name, in a file that defines several."""
        return self.declaration.span

    @property
    def status_in_words(self) -> str:
        return self.status.replace("-", " ")

    @property
    def callable_names(self) -> tuple[str, ...]:
        """The names that run this entry. A shadowed entry keeps its aliases."""
        if self.status == "active":
            return (self.name, *self.aliases)
        return self.aliases if self.status == "shadowed" or self.is_loaded_for_model else ()

    def read(self) -> Prompt:
        assert self.file and self.dialect, "only an entry with a dialect is a prompt"
        return self.file.prompt(self.dialect)

    @property
    def description(self) -> str:
        return _summary(self)[0]

    @property
    def hint(self) -> str | None:
        return _summary(self)[1]

    @property
    def is_hidden(self) -> bool:
        """Whether completion omits it."""
        hides = self.dialect.hides if self.dialect else None
        return bool(hides and self.file and self.file.fact(hides))

    def not_loaded(self, reason: str, *, deliberate: bool = False) -> "Entry":
        return self._replace(
            status="not-loaded", reason=reason, shadowed_by=None, is_deliberate=deliberate
        )


def kept_with_file(derive: Callable[[Entry], _Value]) -> Callable[[Entry], _Value]:
    """Cache a function that depends only on an entry's text and dialect, until the file changes."""

    @wraps(derive)
    def cached(entry: Entry) -> _Value:
        if not entry.file or not entry.dialect:
            return derive(entry)
        return entry.file.derived((derive, entry.dialect), lambda: derive(entry))

    return cached


@kept_with_file
def _summary(entry: Entry) -> tuple[str, str | None]:
    if not entry.file or not entry.dialect:
        return entry.declaration.description, entry.declaration.hint
    prompt = entry.read()
    return entry.dialect.description(prompt), entry.dialect.hint(prompt)
