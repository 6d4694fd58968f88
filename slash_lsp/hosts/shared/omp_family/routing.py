"""The pipeline: the order of its steps, and how each treats a message."""

from slash_lsp.base.problems import Fault
from slash_lsp.catalog.entries import Entry
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.shared.omp_family.arguments import split_words, word_texts
from slash_lsp.pipeline.replies import Reply, Trust, call_handler
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import Invocation, InvocationReader, leading_slash

_NO_TRUST = (
    "It is a script, and scripts run only with your trust. "
    "Pass --trust, or set trustScripts in your editor's own settings."
)
_NOT_QUEUEABLE = Fault(
    "extension-not-queueable",
    "is an extension command, which cannot be queued. Send it as a prompt.",
)
_NEEDS_AGENT = "Its handler needs the running agent, so slash-lsp does not run it."


def make_route(read: InvocationReader, skills: Step) -> Route:
    extension = Step("extension", ("extension",), read, handle=_run_extension)
    custom = Step("custom", ("custom",), read, split=split_words, handle=_run_custom)
    steps = (
        Step("builtin", ("builtin",), leading_slash(WHITESPACE + ":"), interactive_only=True),
        skills,
        extension._replace(refusal_when_queued=_NOT_QUEUEABLE),
        custom._replace(passes_on=True, runs_scripts=True),
        Step("file", ("file", "bundled"), read, passes_on=True),
        Step("template", ("template",), read, expands_when_queued=True),
    )
    return Route(steps, replayed_as_prompts=("extension", "custom", "file", "bundled"))


def _run_extension(entry: Entry, invocation: Invocation, trust: Trust | None) -> Reply:
    if handler := entry.declaration.handler:
        return call_handler(handler, invocation.arguments)
    return Reply("nothing", _NEEDS_AGENT, caveat=_NEEDS_AGENT)


def _run_custom(entry: Entry, invocation: Invocation, trust: Trust | None) -> Reply:
    words = word_texts(invocation.arguments)
    if handler := entry.declaration.handler:
        return call_handler(handler, words)
    if not entry.path:
        return Reply("nothing", _NEEDS_AGENT, caveat=_NEEDS_AGENT)
    if not trust:
        return Reply("not-run", _NO_TRUST)
    from slash_lsp.pipeline.scripts import run_script  # `subprocess` is slow to import.

    return run_script(entry.path, invocation.name, words, trust.cwd, trust.cancelled)
