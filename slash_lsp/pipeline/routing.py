"""Finding the command that handles a message."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from slash_lsp.base.problems import Fault
from slash_lsp.catalog.catalog import Catalog
from slash_lsp.catalog.entries import Entry, Kind
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.formats import javascript
from slash_lsp.pipeline.replies import Reply, Trust, builtin_reply
from slash_lsp.prompts.invocations import Invocation, InvocationReader, Word


class Step(NamedTuple):
    """One step of a host's pipeline. An earlier step wins a name over a later one."""

    name: str
    kinds: tuple[Kind, ...]
    read: InvocationReader
    interactive_only: bool = False
    passes_on: bool = False
    """Whether its output is offered to the later steps."""
    sigil: str = "/"
    calls_anywhere: bool = False
    """Whether its commands may be called from the middle of a message."""
    split: Callable[[str], Iterable[Word]] | None = None
    """How the arguments reach a handler that takes them as a list."""
    handle: Callable[[Entry, Invocation, Trust | None], Reply] = builtin_reply
    """The function that runs a command that is code, not a prompt."""
    runs_scripts: bool = False
    """Whether `handle` can run a script, and so learn a name that is computed."""
    expands_when_queued: bool = False
    """Whether it also applies to a message that comes through `steer` or `followUp`."""
    refusal_when_queued: Fault | None = None
    """The error for queueing one of its commands, if that is not allowed."""


class Route(NamedTuple):
    """How a host treats a message."""

    steps: tuple[Step, ...]
    trims_interactive_input: bool = True
    unknown_command: str = "sends it to the model as typed"
    """What the host does with a name that it does not know."""
    replayed_as_prompts: tuple[Kind, ...] = ("file",)
    """The kinds of command that go through the whole pipeline when a queue is replayed."""

    def step_for(self, kind: Kind) -> Step:
        return next(step for step in self.steps if kind in step.kinds)

    def spelling(self, entry: Definition, name: str | None = None) -> str:
        """Return the entry's name, or one of its aliases, as it is typed. A part has no sigil."""
        sigil = "" if isinstance(entry, Part) else self.step_for(entry.kind).sigil
        return sigil + (name or entry.name)


class Match(NamedTuple):
    step: Step
    entry: Entry
    invocation: Invocation


class Router(NamedTuple):
    catalog: Catalog
    route: Route
    host: str

    def matches(self, step: Step, text: str, *, interactive: bool = True) -> Iterator[Match]:
        for invocation in step.read(text):
            entry = self.catalog.find(invocation.name, step.kinds)
            if not interactive and (not entry or entry.is_renamed_only_interactively):
                entry = self._formerly_named(invocation.name, step)
            if invocation.path:
                entry = self._linked(invocation.name, invocation.path)
            has_arguments = bool(javascript.trim(invocation.arguments))
            if entry and (entry.declaration.takes_arguments or not has_arguments):
                yield Match(step, entry, invocation)

    def _linked(self, name: str, path: str) -> Entry | None:
        """Return the entry that has this path, or else this real path, whatever its name."""
        found = [e for e in self.catalog.named(name) if e.path == path] + self.catalog.in_file(path)
        return next((entry for entry in found if entry.status != "not-loaded"), None)

    def _formerly_named(self, name: str, step: Step) -> Entry | None:
        renamed = (e for e in self.catalog.named(name) if e.is_renamed_only_interactively)
        return next((e for e in renamed if e.former_name == name and e.kind in step.kinds), None)

    def nameless(self, step: Step, text: str) -> list[Match]:
        """Return a match for each command of a step whose name is computed, as any might apply."""
        entries = self.catalog.derived(
            "nameless", lambda: [e for e in self.catalog.entries if e.declaration.is_nameless]
        )
        candidates = (entry for entry in entries if entry.kind in step.kinds)
        return [Match(step, entry, call) for entry in candidates for call in step.read(text)]

    def first_match(self, text: str, *, interactive: bool = True) -> Match | None:
        steps = (step for step in self.route.steps if interactive or not step.interactive_only)
        found = (one for s in steps for one in self.matches(s, text, interactive=interactive))
        return next(found, None)

    def near_misses(self, text: str) -> list[Entry]:
        """Return the files that have the typed name but do not run."""
        names = sorted({call.name for step in self.route.steps for call in step.read(text)})
        return [e for name in names for e in self.catalog.named(name) if e.path and e.reason]

    def answering(self, sigil: str, name: str) -> Entry | None:
        """Return the entry that runs when one of the catalog's callable names is typed alone."""
        if not self.catalog.may_clash(name):
            return self.catalog.named(name)[0]
        match = self.first_match(sigil + name)
        return match.entry if match else None

    def interceptor(self, entry: Entry) -> Entry | None:
        """Return the command of another kind that takes an active entry's name."""
        if entry.status != "active" or not self.catalog.may_clash(entry.name):
            return None
        match = self.first_match(self.route.spelling(entry))
        return match.entry if match and match.entry.kind != entry.kind else None

    def losers(self, winner: Entry) -> list[Entry]:
        """Return the entries that `winner` shadows or intercepts."""
        if not self.catalog.is_contested(winner.name):
            return []
        named = self.catalog.named(winner.name)
        intercepted = [
            entry
            for entry in named
            if entry.path and entry.file is not winner.file and self.interceptor(entry) is winner
        ]
        return [*self.catalog.shadowed_by(winner), *intercepted]
