"""How one kind of command file is read and expanded. Hosts subclass this."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from slash_lsp.base.problems import Fault, Problem
from slash_lsp.base.text import Span
from slash_lsp.prompts.drafts import Variable
from slash_lsp.prompts.inclusions import Inclusions
from slash_lsp.prompts.placeholders import ArgumentSyntax
from slash_lsp.prompts.prompt import Call, Prompt, opening_line
from slash_lsp.prompts.vocabulary import Vocabulary

BodyCheck = Callable[[Prompt], Iterable[Problem]]
Caller = Literal["user", "model"]
USUAL_CALLERS: Mapping[str, tuple[Caller, ...]] = {
    "skill": ("user", "model"),
    "workflow": ("user", "model"),
    "agent": ("model",),
    "hook": (),
}
"""By kind. Any other kind is the user's alone."""


class Flaw(NamedTuple):
    """What makes a file fail although the host has loaded it."""

    fault: Fault
    is_certain: bool = True
    """Whether it fails whatever the arguments."""


class Dialect:
    """The rules of one kind of command file: how it is read, checked and expanded.

    Results are cached under the dialect, so equal dialects should be one shared instance.
    """

    agent: str
    """The agent's name, for messages."""
    honours_name = False
    """Whether a `name` key replaces the name that the path gives."""
    file_ending: str | None = None
    """What a renamed file must still end in, if that is more than its last extension."""
    garbles_utf16 = False
    """Whether it is known to read every file as UTF-8, whatever its byte order mark."""
    hides: Callable[[str], bool] | None = None
    """Whether a file's text keeps it out of completion."""
    callers: tuple[Caller, ...] = ()
    """Who may call it, if not those that are usual for its kind."""
    manual_keys: tuple[str, ...] = ()
    """The keys whose `true` keeps it from the model."""

    arguments = ArgumentSyntax()
    """For signature help and the argument rules."""
    vocabulary = Vocabulary()
    """For completion, hover and the header rules."""
    inclusions = Inclusions()
    """For preview warnings, links and the inclusion rules."""
    checks: tuple[BodyCheck, ...] = ()
    """The diagnostic rules that only this dialect has."""

    def read(self, text: str) -> Prompt:
        raise NotImplementedError

    def expand(self, prompt: Prompt, call: Call) -> str:
        """Return what the model gets. Raises InputError where the host fails."""
        raise NotImplementedError

    def flaw(self, prompt: Prompt) -> Flaw | None:
        """Say what will fail when it is called. Every listed file is asked, so be quick."""
        return None

    def denial(self, prompt: Prompt, call: Call) -> Fault | None:
        """Say why the host aborts a call that does expand."""
        return None

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        """Return each caller that is shut out, with the cause."""
        key = next((key for key in self.manual_keys if prompt.value(key) is True), None)
        return {"model": f"`{key}: true` keeps it from the model."} if key else {}

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        """Say where the host's text will differ from `expansion`, or add to it."""
        return self.inclusions.caveats(self.agent, expansion)

    def variables(self, body: str) -> Iterable[Variable]:
        """Find the variables that the host fills in. Their spans are in the body."""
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
