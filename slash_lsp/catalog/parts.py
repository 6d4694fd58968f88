"""What an agent loads besides commands: its subagents, and the hooks of its plugins."""

from typing import NamedTuple, TypeVar

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry, Kind, Origin, Status
from slash_lsp.catalog.files import SourceFile
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt

PART_KINDS: tuple[Kind, ...] = ("agent",)


class Part(NamedTuple):
    """A hook, or a candidate for a subagent's name. Nobody types it, so it has no expansion."""

    name: str
    origin: Origin
    path: str | None = None
    file: SourceFile | None = None
    dialect: Dialect | None = None
    """How its file is read and checked. None for a built-in, or one that settings declare."""
    span: Span | None = None
    """The span of its name, in a file that defines several."""
    status: Status = "active"
    reason: str | None = None
    """Why it is shadowed or not loaded."""
    shadowed_by: str | None = None
    is_deliberate: bool = False
    """Whether its status needs no warning: a setting asks for it, or it is reported elsewhere."""
    is_blocked: bool = False
    """Not loaded, for a cause that is reported elsewhere, but still checked."""
    action: str = ""
    """What a hook runs. Its name is its event, with any matcher."""
    type: str = ""
    """A hook's, such as `command`."""

    @property
    def kind(self) -> Kind:
        return self.origin.kind

    @property
    def status_in_words(self) -> str:
        return self.status.replace("-", " ")

    def read(self) -> Prompt:
        assert self.file and self.dialect, "only a part with a dialect has a header"
        return self.file.prompt(self.dialect)

    @property
    def description(self) -> str:
        if not (file := self.file) or not (dialect := self.dialect):
            return self.action
        return file.derived(dialect.description, lambda: dialect.description(self.read()))

    def not_loaded(self, reason: str, *, deliberate: bool = False) -> "Part":
        return self._replace(
            status="not-loaded", reason=reason, shadowed_by=None, is_deliberate=deliberate
        )


Definition = Entry | Part
"""Whatever a file defines."""
AnyDefinition = TypeVar("AnyDefinition", Entry, Part)
