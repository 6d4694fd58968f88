"""Whether a command or subagent will run, and who can call it. Every report of that asks here."""

from typing import Literal, NamedTuple

from slash_lsp.base.problems import Fault, quoted
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.pipeline.routing import Router
from slash_lsp.prompts.dialect import USUAL_CALLERS, Caller

State = Literal["runs", "may-fail", "fails", "shadowed", "not-loaded"]
_WORDS: dict[State, str] = {
    "runs": "active",
    "may-fail": "fails for some arguments",
    "fails": "cannot run",
    "shadowed": "shadowed",
    "not-loaded": "not loaded",
}


class Verdict(NamedTuple):
    state: State
    callers: tuple[Caller, ...] = ()
    reason: str | None = None
    """Why it does not simply run, or else why one of its usual callers is shut out."""
    refusal: Fault | None = None
    """The error for typing it, whatever the arguments."""

    @property
    def words(self) -> str:
        if self.state == "runs" and self.reason:
            return f"active, for the {self.callers[0]} only"
        return _WORDS[self.state]

    @property
    def failure(self) -> str | None:
        return self.reason if self.state == "fails" else None


def verdict_on(router: Router, definition: Definition) -> Verdict:
    if definition.status == "not-loaded":
        is_loaded = isinstance(definition, Entry) and definition.is_loaded_for_model
        if is_loaded and "model" in own_verdict(definition).callers:
            return Verdict("runs", ("model",), definition.reason)
        return Verdict("not-loaded", reason=definition.reason)
    if isinstance(definition, Part):
        is_active = definition.status == "active"
        return own_verdict(definition) if is_active else Verdict("shadowed", (), definition.reason)
    own, winner = own_verdict(definition), router.interceptor(definition)
    if winner or definition.status == "shadowed":
        is_reachable = definition.aliases or (winner and not winner.declaration.takes_arguments)
        reach = {"user": is_reachable, "model": _is_still_listed(router, definition)}
        callers = tuple(caller for caller in own.callers if reach[caller])
        return Verdict("shadowed", callers, definition.reason, own.refusal)
    if reason := why_untypable(definition):
        return Verdict("fails", (), reason, own.refusal)
    return own


def _is_still_listed(router: Router, loser: Entry) -> bool:
    """Whether the model is offered a skill although a command takes its name."""
    listing = router.catalog.skill_listing(None) if loser.kind == "skill" else None
    rows = listing.entries if listing else ()
    return any(row.entry.path == loser.path and row.state != "hidden" for row in rows)


def own_verdict(definition: Definition) -> Verdict:
    """Return the verdict on a file by itself, as if nothing else took its name."""
    file, dialect = definition.file, definition.dialect
    if not file or not dialect:
        return Verdict("runs", usual_callers(definition))
    return file.derived((own_verdict, dialect, definition.kind), lambda: _judge(definition))


def usual_callers(definition: Definition) -> tuple[Caller, ...]:
    """Return who can call its kind of file on its host, unless a header says otherwise."""
    own = definition.dialect.callers if definition.dialect else None
    return own or USUAL_CALLERS.get(definition.kind, ("user",))


def is_skill_for_model(entry: Entry) -> bool:
    """Whether it is a skill that the model can load when a sentence names it."""
    return entry.kind == "skill" and "model" in own_verdict(entry).callers


def why_untypable(entry: Entry) -> str | None:
    if " " in entry.name and not entry.aliases:
        return f"A name ends at a space, so nobody can call {quoted(entry.name)}. Rename it."
    return None


def _judge(definition: Definition) -> Verdict:
    prompt, dialect = definition.read(), definition.dialect
    assert dialect, "only a prompt is judged"
    refusal, bars = prompt.refusal, dialect.bars(prompt)
    if refusal and refusal.message != bars.get("user"):
        return Verdict("fails", (), refusal.message, refusal)
    flaw = dialect.flaw(prompt)
    if flaw and flaw.is_certain:
        return Verdict("fails", (), flaw.fault.message, refusal or flaw.fault)
    usual = usual_callers(definition)
    barred = " ".join(bars[caller] for caller in usual if caller in bars)
    if not (callers := tuple(caller for caller in usual if caller not in bars)):
        return Verdict("fails", (), f"Nobody can call it. {barred}", refusal)
    if flaw:
        return Verdict("may-fail", callers, flaw.fault.message, refusal)
    return Verdict("runs", callers, barred or None, refusal)
