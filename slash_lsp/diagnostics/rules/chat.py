"""What will go wrong with a message when it is sent."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.limits import examined, excess
from slash_lsp.base.problems import Fix, Problem, Related, change_to, quoted
from slash_lsp.base.text import Span, first_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import is_too_large
from slash_lsp.diagnostics.registry import Rules, run_rules
from slash_lsp.diagnostics.rules.files import missing_attachments
from slash_lsp.diagnostics.rules.resolution import shadows
from slash_lsp.diagnostics.unattached import unattached
from slash_lsp.edits.naming import new_command
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.index import attachments, vscode_chat
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import Mention, find_mentions, live_mentions
from slash_lsp.index.name_index import name_index, nearest_skill
from slash_lsp.index.parameters import hint_from, typed_words, usage
from slash_lsp.index.prose import names_a_folder
from slash_lsp.pipeline.routing import Match
from slash_lsp.pipeline.verdict import is_skill_for_model, own_verdict
from slash_lsp.project.disk import Disk
from slash_lsp.project.hosts_for import AMBIGUOUS, ambiguity
from slash_lsp.project.view import HostView
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.hints import parse_hint
from slash_lsp.prompts.invocations import Word

_NAME = re.compile(r"[^\W\d_][\w:-]*")
_STRAY = re.compile(r"(?<!\S)/[\w:-]++(?![/\\]|\.\w)")
# What precedes a route, or a command of one of Chat's participants.
_NO_CALL = r"(?:\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)|(?<!\S)@[\w-]+)[ \t]+$"

# A handle or a decorator has a dot too, as `@jo.doe` and `@app.route` do, and `@/x` is an import.
_MEANT_AS_A_FILE = (
    r"(?i)^(?!/)(?:.*/|.*\.(?:[ch]|[ch]pp|cc|cs|[cm]?[jt]sx?|s?css|csv|go|html|ini|ipynb|java|jpe?g"
    r"|jsonc?|kt|log|lua|mdx?|pdf|php|png|py|rb|rs|rst|sh|sql|svg|swift|toml|txt|vue|xml|ya?ml)$)"
)


class ChatMessage(NamedTuple):
    """A chat buffer, as one host reads it."""

    view: HostView
    document: Document
    mentions: Sequence[tuple[Mention, Match | None]]
    """The mentions that the host acts on, each with the command that takes it."""
    disk: Disk


message_rule = Rules[ChatMessage]()


def message_problems(view: HostView, document: Document, disk: Disk) -> list[Problem]:
    if is_too_large(document.text):
        message = "This message is larger than 2 MiB, so it is not checked or expanded. Shorten it."
        return [Problem("limit", first_line(document.text), message)]
    mentions = [(item, item.match(view, document)) for item in live_mentions(view, document)]
    return run_rules(message_rule, ChatMessage(view, document, mentions, disk))


@message_rule
def too_many_names(message: ChatMessage) -> Iterable[Problem]:
    return excess(find_mentions(message.view, message.document), "`/` names")


def ambiguous_host(views: Sequence[HostView], document: Document) -> list[Problem]:
    mentions = live_mentions(views[0], document)
    span = mentions[0].span if mentions else first_line(document.text)
    return [Problem(AMBIGUOUS, span, ambiguity(views))]


@message_rule
def shadowing_command(message: ChatMessage) -> Iterator[Problem]:
    for mention, match in message.mentions:
        is_by_name = match and match.invocation.name == match.entry.name
        if match and is_by_name and (problem := shadows(message.view, match.entry)):
            yield problem._replace(span=mention.span)


@message_rule
def wrong_call(message: ChatMessage) -> Iterator[Problem]:
    """Report a prompt that cannot run, and arguments that it lacks, drops or alters."""
    for mention, match in message.mentions:
        if not match or not (dialect := match.entry.dialect) or match.step.calls_anywhere:
            continue
        entry, invocation, prompt = match.entry, match.invocation, match.entry.read()
        if refusal := own_verdict(entry).refusal:
            related = (Related(entry.path, "The command's file"),) if entry.path else ()
            text = f"This command cannot run. {refusal.message}"
            yield Problem(refusal.code, mention.span, text, "error", related=related)
            continue
        yield from _count_problems(entry, dialect, mention.span, typed_words(mention, match))
        for problem in dialect.arguments.alterations(prompt, invocation.arguments):
            yield problem.shifted(mention.span.start + invocation.arguments_start)


@message_rule
def unknown_command(message: ChatMessage) -> Iterator[Problem]:
    for mention, match in message.mentions:
        if not match and (problem := _unknown(message, mention)):
            yield problem


@message_rule
def missing_file(message: ChatMessage) -> Iterator[Problem]:
    view, document = message.view, message.document
    messages = attachments.message_syntax(view, document)
    if attachments.attachment_syntax(view, document) and not (messages and messages.searches):
        found = attachments.in_document(view, document)
        meant = [each for each in found if re.search(_MEANT_AS_A_FILE, each.path)]
        yield from missing_attachments(view, message.disk, meant)
    yield from unattached(view, document, message.disk)


@message_rule
def not_at_start(chat: ChatMessage) -> Iterator[Problem]:
    view, document, text = chat.view, chat.document, chat.document.text
    live = {mention.span.start for mention, _ in chat.mentions}
    names = examined(_STRAY.finditer(text), "`/` names")
    if not (strays := [name for name in names if name.start() not in live]):
        return
    code = CodeRegions(text)
    # A step may find its command in the middle of a message.
    called = None if live or document.is_vscode_chat else view.router.first_match(text)
    for stray in strays:
        if code.at(stray.start()) or not (match := view.router.first_match(stray[0])):
            continue
        if called and called.entry is match.entry:
            continue
        before = text[max(0, stray.start() - 100) : stray.start()]
        if re.search(_NO_CALL, before) or names_a_folder(chat.disk, stray[0][1:]):
            continue
        if before.strip() and not document.is_vscode_chat and is_skill_for_model(match.entry):
            continue
        if not document.is_vscode_chat or vscode_chat.can_send(view, match.entry):
            message = (
                f"{view.host.agent} expands a command only at the start of a message, so "
                f"{quoted(stray[0])} is sent as text. Move it there to run it."
            )
            yield Problem("not-at-start", Span(*stray.span()), message)


@message_rule
def misspelled_skill(chat: ChatMessage) -> Iterator[Problem]:
    """Report a near miss in mid-line. One plain word there is as likely a route or a folder."""
    view, text = chat.view, chat.document.text
    live, code = {mention.span.start for mention, _ in chat.mentions}, CodeRegions(text)
    for stray in (
        () if chat.document.is_vscode_chat else examined(_STRAY.finditer(text), "`/` names")
    ):
        token = stray[0].rstrip(":-")
        if stray.start() in live or not re.search("[:-]", token) or view.router.first_match(token):
            continue
        meant = nearest_skill(view, token[1:])
        before = text[max(0, stray.start() - 100) : stray.start()]
        if not meant or meant == token or code.at(stray.start()) or re.search(_NO_CALL, before):
            continue
        if not names_a_folder(chat.disk, token[1:]):
            span = Span(stray.start(), stray.start() + len(token))
            message = f"There is no skill {quoted(token)}. Did you mean {quoted(meant)}?"
            yield Problem("unknown-command", span, message, fixes=(change_to(span, meant),))


def _count_problems(
    entry: Entry, dialect: Dialect, name: Span, words: Sequence[Word]
) -> Iterator[Problem]:
    """Report too few words, or some that the model will never see."""
    hint = parse_hint(entry.hint)
    if entry.hint:
        # An alternative or a free-form hint cannot be counted.
        is_countable = all(part.text[0] in "<[" for part in hint.parameters)
        required = [part.text for part in hint.parameters if is_countable and part.is_required]
    else:
        parts = parse_hint(hint_from(usage(entry).meant)).parameters
        required = [f"argument {at + 1}" for at, part in enumerate(parts) if part.is_required]
    if missing := required[len(words) :]:
        names = ", ".join(quoted(part) if entry.hint else part for part in missing)
        message = f"This lacks {names}. {dialect.agent} runs it all the same. Add what is missing."
        yield Problem("argument-mismatch", name, message)
    lost = dialect.arguments.lost_words(entry.read(), usage(entry).placeholders, words)
    # The `to` of a hint such as `<from> to <into>` is there to be dropped.
    fillers = {part.text for part in hint.parameters}
    if lost := [word for word in lost if word.text not in fillers]:
        advice = "Add one to its file."
        if usage(entry).placeholders:
            advice = "Put quotes around words that belong together."
        message = (
            f"The model never sees {quoted(' '.join(word.text for word in lost))}: "
            f"the command has no placeholder for it. {advice}"
        )
        yield Problem("argument-mismatch", Span(lost[0].span.start, lost[-1].span.end), message)


def _is_fine_in_vscode(view: HostView, document: Document, mention: Mention) -> bool:
    """Whether Chat runs a name itself, or the name may yet be typed to its end."""
    sigil, name = mention.token[0], mention.token[1:]
    own = vscode_chat.own_names(view) if sigil == "/" else set()
    is_last = not document.text[mention.span.end :].strip()
    is_prefix = name_index(view, sigil).has_prefix(name) and not view.catalog.named(name)
    typed = mention.message.of(document.text)
    is_own = name in own or bool(view.host.is_vscode_chat and view.router.first_match(typed))
    return is_own or (is_last and (is_prefix or any(each.startswith(name) for each in own)))


def _unknown(chat: ChatMessage, mention: Mention) -> Problem | None:
    view, document = chat.view, chat.document
    sigil, name, in_vscode = mention.token[0], mention.token[1:], document.is_vscode_chat
    rivals = view.catalog.named(name)
    if not rivals and (not _NAME.fullmatch(name) or names_a_folder(chat.disk, name)):
        return None
    if in_vscode and _is_fine_in_vscode(view, document, mention):
        return None
    nearest = name_index(view, sigil, in_vscode_chat=in_vscode).nearest(name)
    # `$word` is ordinary in prose, unless it is plainly a try at a skill.
    if sigil != "/" and not rivals and (not nearest or name.isupper()):
        return None
    effect = f"so {view.host.agent} {view.host.route.unknown_command}"
    effect = "so Chat sends it as typed" if in_vscode else effect
    if match := view.router.first_match(mention.token):
        message = f"{quoted(mention.token)} takes no arguments, {effect}. Remove them."
        if in_vscode and not vscode_chat.can_send(view, match.entry):
            message = f"{quoted(mention.token)} runs only in {view.host.agent}, {effect}."
        return Problem("unknown-command", mention.span, message)
    sentences = [f"There is no command {quoted(mention.token)}, {effect}."]
    fixes = []
    if absent := next((entry for entry in rivals if entry.path and entry.reason), None):
        shown = view.environment.shorten(absent.path or "")
        sentences.append(f"{shown} does not answer: {absent.reason}")
        fixes.append(Fix("Open that file", open=absent.path))
    meant = sigil + nearest if nearest else None if in_vscode else nearest_skill(view, name)
    if meant and meant != mention.token:
        sentences.append(f"Did you mean {quoted(meant)}?")
        fixes.append(change_to(mention.span, meant))
    if not rivals and (file := new_command(view, mention.token)):
        fixes.append(Fix(f"Create {view.environment.shorten(file[0])}", create=file))
    return Problem("unknown-command", mention.span, " ".join(sentences), fixes=tuple(fixes))
