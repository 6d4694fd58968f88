"""What will go wrong with a message when it is sent."""

import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.analysis import attachments
from slash_lsp.analysis.documents import Document
from slash_lsp.analysis.mentions import Mention, live_mentions
from slash_lsp.analysis.name_index import name_index
from slash_lsp.analysis.naming import new_command
from slash_lsp.analysis.parameters import typed_words
from slash_lsp.base.problems import Fix, Problem, Related, quoted
from slash_lsp.base.text import Edit, Span, first_line
from slash_lsp.catalog.files import is_too_large
from slash_lsp.diagnostics.rules.arguments import call_problems
from slash_lsp.diagnostics.rules.resolution import shadows
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.pipeline.routing import Match
from slash_lsp.project.snapshot import Snapshot

_NAME = re.compile(r"[^\W\d_][\w:-]*")
_STRAY = re.compile(r"(?<!\S)/[\w:-]++(?![/\\]|\.\w)")
_ROOT_FOLDERS = frozenset(
    ("bin", "dev", "etc", "home", "lib", "mnt", "opt", "proc", "root", "run", "srv", "sys", "tmp")
) | {"usr", "var", "Users", "Applications", "Library", "Volumes"}
_MOST_EXAMINED = 1000


def chat_problems(snapshot: Snapshot, document: Document) -> Iterator[Problem]:
    if is_too_large(document.text):
        message = "This message is larger than 2 MiB, so it is not checked or expanded. Shorten it."
        yield Problem("limit", first_line(document.text), message)
        return
    live = live_mentions(snapshot, document)
    for mention in live:
        if match := mention.match(snapshot, document):
            yield from _call_problems(snapshot, mention, match)
        elif problem := _unknown(snapshot, mention):
            yield problem
    yield from attachments.missing_files(snapshot, attachments.in_document(snapshot, document))
    yield from _misplaced(snapshot, document, {mention.span.start for mention in live})


def _call_problems(snapshot: Snapshot, mention: Mention, match: Match) -> Iterator[Problem]:
    entry, invocation = match.entry, match.invocation
    if invocation.name == entry.name and (problem := shadows(snapshot, entry)):
        yield problem._replace(span=mention.span)
    if not entry.dialect or match.step.calls_anywhere:
        return
    prompt = entry.read()
    if prompt.refusal:
        related = (Related(entry.path, "The command's file"),) if entry.path else ()
        message = f"This command cannot run. {prompt.refusal.message}"
        yield Problem(prompt.refusal.code, mention.span, message, "error", related=related)
        return
    yield from call_problems(entry, entry.dialect, mention.span, typed_words(mention, match))
    start = mention.span.start + invocation.arguments_start
    for problem in entry.dialect.alterations(prompt, invocation.arguments):
        yield problem.shifted(start)


def _unknown(snapshot: Snapshot, mention: Mention) -> Problem | None:
    sigil, name = mention.token[0], mention.token[1:]
    rivals = snapshot.catalog.named(name)
    if not rivals and (not _NAME.fullmatch(name) or name in _ROOT_FOLDERS):
        return None
    nearest = name_index(snapshot, sigil).nearest(name)
    # `$word` is ordinary in prose, unless it is plainly a try at a skill.
    if sigil != "/" and not rivals and (not nearest or name.isupper()):
        return None
    effect = f"so {snapshot.host.agent} {snapshot.host.route.unknown_command}"
    if snapshot.router.first_match(mention.token):
        message = f"{quoted(mention.token)} takes no arguments, {effect}. Remove them."
        return Problem("unknown-command", mention.span, message)
    sentences = [f"There is no command {quoted(mention.token)}, {effect}."]
    fixes = []
    if absent := next((entry for entry in rivals if entry.path and entry.reason), None):
        sentences.append(
            f"{snapshot.environment.shorten(absent.path or '')} does not answer: {absent.reason}"
        )
        fixes.append(Fix("Open that file", open=absent.path))
    if nearest and nearest != name:
        sentences.append(f"Did you mean {quoted(sigil + nearest)}?")
        fixes.append(
            Fix(f"Change to {quoted(sigil + nearest)}", (Edit(mention.span, sigil + nearest),))
        )
    if not rivals and (file := new_command(snapshot, mention.token)):
        fixes.append(Fix(f"Create {snapshot.environment.shorten(file[0])}", create=file))
    return Problem("unknown-command", mention.span, " ".join(sentences), fixes=tuple(fixes))


def _misplaced(snapshot: Snapshot, document: Document, live: set[int]) -> Iterator[Problem]:
    text = document.text
    strays = [
        match
        for match in islice(_STRAY.finditer(text), _MOST_EXAMINED)
        if match.start() not in live
    ]
    code = CodeRegions(text) if strays else None
    for stray in strays:
        is_prose = code and not code.at(stray.start()) and stray[0][1:] not in _ROOT_FOLDERS
        if is_prose and snapshot.router.first_match(stray[0]):
            message = (
                f"{snapshot.host.agent} expands a command only at the start of a message, so "
                f"{quoted(stray[0])} is sent as text. Move it there to run it."
            )
            yield Problem("not-at-start", Span(*stray.span()), message)
