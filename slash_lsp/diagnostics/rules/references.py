"""A file that names a command, a subagent or a skill wrongly."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import filterfalse, islice
from typing import NamedTuple

from slash_lsp.base.codes import Severity
from slash_lsp.base.limits import EXAMINED, examined
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.diagnostics.registry import CommandFile, PartFile, file_rule, part_rule
from slash_lsp.formats.markdown import CodeRegions, parse_markdown
from slash_lsp.index.documents import Document
from slash_lsp.index.names import (
    BEFORE_A_SUBAGENT,
    SUBAGENT_PARAMETER,
    Name,
    resolve,
    written_names,
)
from slash_lsp.index.near_names import (
    known_names,
    nearest_command,
    own_names,
    sibling_command,
)
from slash_lsp.index.path_wording import Wording, teaches_packaging
from slash_lsp.index.paths import WrittenPath
from slash_lsp.index.prose import surroundings
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key

_SECOND_TRY = r"(?i)\b(?:retry|fall ?back)\b"
_OPEN_CALL = r"\b([A-Za-z]\w++)\([\s{]*+\w++ ?[=:][^()]*+\Z"
_SPAWNERS = ("task", "agent", "tool")
_STAND_INS = (
    r"(?i)(?:sub)?agent|command|cmd|skill|name|type|string|str|foo|bar|x{1,3}|example"
    r"|(?:my|your|some|plugin)[-_].*|.*-(?:name|type)"
)
# What follows a name that is only the start of a pattern, as in `/flow:*` or `/flow:step<n>`.
_GOES_ON = re.compile(r":?[<\[{$]|:\*|\*(?![*\s.,])|\*`|:`")
# Claude Code once put these before every command of that level.
_OLD_PREFIXES = ("project", "user")


class _Fault(NamedTuple):
    problem: str
    meant: Sequence[str] = ()
    """What to write in its place, likeliest first."""
    advice: str = "Add it, or remove this."
    """What to do if nothing is like it."""
    severity: Severity | None = None
    cause: str | None = None


@file_rule
def dead_reference(file: CommandFile) -> Iterator[Problem]:
    return _dead_references(file.view, file.disk, file.entry)


@part_rule
def dead_reference_in_subagent(file: PartFile) -> Iterator[Problem]:
    return _dead_references(file.view, file.disk, file.part)


def undisputed(
    problems: list[Problem], views: Sequence[HostView], document: Document
) -> list[Problem]:
    """Drop the advice to respell a name that suits another of the file's hosts as it is."""
    if not (dead := [problem for problem in problems if problem.code == "dead-reference"]):
        return problems
    votes = Counter(problem.span for problem in dead if problem.severity == "hint")
    working = {
        name.whole
        for view in views
        for name in islice(written_names(view, document), EXAMINED)
        if name.kind == "command" and resolve(view, document, name)
    }

    def is_disputed(problem: Problem) -> bool:
        is_outvoted = problem.severity == "hint" and votes[problem.span] < len(views)
        return problem.code == "dead-reference" and (is_outvoted or problem.span in working)

    return list(filterfalse(is_disputed, problems))


def _dead_references(view: HostView, disk: Disk, own: Definition) -> Iterator[Problem]:
    """Report each wrong name once, with fixes that change it throughout the file."""
    if own.origin.is_installed or not own.file or not own.dialect or own.file.fault:
        return
    document = Document(own.file.text, own.file.key)
    text, code = document.text, CodeRegions(document.text)
    dead: dict[tuple[str, str], tuple[_Fault, list[Name]]] = {}
    working: set[str] = set()
    for name in examined(written_names(view, document), "`/` names"):
        if found := resolve(view, document, name):
            fault = _barred(view, own, name, found)
            working.add(name.target.rpartition(":")[0])
        elif not _is_read(own, name) or _is_for_another_agent(view, disk, own, name):
            continue
        elif name.kind == "command":
            fault = _command_fault(view, own, name, text, code)
        elif _is_for_another_tool(text, name) or _is_in_another_plugin(view, disk, name):
            continue
        else:
            fault = _name_fault(view, own, name)
        if fault and not parse_markdown(text).is_comment(name.span.start):
            dead.setdefault((name.kind, name.target), (fault, []))[1].append(name)
    for fault, names in dead.values():
        is_sure = any(_is_meant(own, name, fault, working, text) for name in names)
        spans = [name.whole for name in names]
        yield _problem(fault if is_sure else fault._replace(severity="hint"), spans)


def _is_in_another_plugin(view: HostView, disk: Disk, name: Name) -> bool:
    """Whether a header names a plugin's skill. Once that is loaded, its bare name finds it."""
    if name.kind != "skill" or not name.key or not re.fullmatch(r"[\w-]+", name.target):
        return False
    known = known_names(view, name.kind)
    if any(each.name.endswith(f":{name.target}") for each in known.alike(name.target)):
        return True
    # Each of a repository's plugins is scanned alone.
    root = disk.scan.root_of(view.environment.cwd)
    if not view.package or not is_within(above := os.path.dirname(view.package), root):
        return False
    others = (os.path.join(above, child.name) for child in disk.children(above))
    return any(
        disk.exists(os.path.join(other, "skills", name.target, SKILL_FILE))
        for other in others
        if other != view.package
    )


def _is_meant(own: Definition, name: Name, fault: _Fault, working: set[str], text: str) -> bool:
    """Whether there is evidence that a name is the author's own, and is there to be called.

    `working` holds the namespaces in which some name of this file works.
    """
    if name.key and name.key != SUBAGENT_PARAMETER:
        # A loose skill is installed beside subagents that are not known here.
        return bool(fault.meant) or not own.origin.is_loose
    wording = Wording(text, WrittenPath(name.whole, name.target, "word"))
    if wording.is_example or wording.may_be_absent or wording.is_past_or_planned:
        return False
    if name.key and _is_for_its_caller(own, wording.paragraph.of(text)):
        return False
    if fault.meant:
        # Beside the right spelling, it shows what not to write, or what another project does.
        right = rf"(?<![\w:-]){re.escape(fault.meant[0])}(?![\w:-])"
        return not re.search(right, text[max(0, name.span.start - 100) : name.span.end + 100])
    if name.kind == "command":
        namespace = name.target.rpartition(":")[0]
        if f"plugin install {namespace[1:]}@" in text:
            return namespace in working  # The reader may add another's plugin of the same name.
        return namespace in working or _says_to_run(text, CodeRegions(text), name)
    if f":{name.target}`" in wording.nearby and re.search(_SECOND_TRY, wording.nearby):
        return False
    # A skill may show how to call its reader's subagents, or have them installed apart.
    is_own = ":" in name.target or not (own.origin.kind == "skill" and own.origin.is_published)
    return is_own and not teaches_packaging(text)


def _is_for_its_caller(own: Definition, paragraph: str) -> bool:
    """Whether a subagent's prompt says how to start that subagent. Its caller never sees that."""
    names = "|".join(map(re.escape, (own.name, own.name.rpartition(":")[2])))
    itself = rf"{BEFORE_A_SUBAGENT}\W{{0,2}}(?:{names})(?![\w:-])"
    return own.kind == "agent" and bool(re.search(itself, paragraph))


def _is_for_another_agent(view: HostView, disk: Disk, own: Definition, name: Name) -> bool:
    """Whether it names a subagent in another agent's plugin, which this host sees as loose."""
    if name.key != SUBAGENT_PARAMETER or not own.origin.is_loose:
        return False
    known = {manifest.partition("/")[0] for manifest in view.host.patterns.manifests}
    root = disk.scan.root_of(view.environment.cwd)
    return any(
        re.fullmatch(r"\.\w+-plugin", child.name) and child.name not in known
        for folder in lineage(os.path.dirname(own.path or ""))
        if is_within(folder, root)
        for child in disk.children(folder)
    )


def _is_for_another_tool(text: str, name: Name) -> bool:
    """Whether it is passed to a function that is not the host's, and so has its own subagents."""
    if name.key != SUBAGENT_PARAMETER:
        return False
    call = re.search(_OPEN_CALL, text[max(0, name.span.start - 200) : name.span.start])
    return bool(call and call[1].lower() not in _SPAWNERS)


def _is_read(own: Definition, name: Name) -> bool:
    """Whether a name is in the body, or is the value of a key that the host looks up."""
    if name.key and name.key != SUBAGENT_PARAMETER:
        return True
    body = own.read().body
    return body.locate(0, len(body.text)).touches(name.span.start)


def _problem(fault: _Fault, spans: Sequence[Span]) -> Problem:
    meant = fault.meant[:3]
    advice = (
        f"Did you mean {' or '.join(quoted(m, 100) for m in meant)}?" if meant else fault.advice
    )
    count = f" This file names it {len(spans)} times." if len(spans) > 1 else ""
    fixes = tuple(
        Fix(f"Change to {quoted(other, 100)}", tuple(Edit(span, other) for span in spans))
        for other in meant
    )
    message = f"{fault.problem} {advice}{count}"
    return Problem("dead-reference", spans[0], message, fault.severity, fixes, cause=fault.cause)


def _command_fault(
    view: HostView, own: Definition, written: Name, text: str, code: CodeRegions
) -> _Fault | None:
    name, names = written.target[1:], view.catalog.derived(own_names, lambda: own_names(view))
    namespace, _, last = name.rpartition(":")
    if view.catalog.named(name) or "/" in name or _GOES_ON.match(text, written.span.end):
        return None
    others = [other for other in names.by_last_part.get(last, ()) if other != name]
    respelled = names.by_words.get(name.replace(":", "-"), [])
    if not namespace and own.origin.package:  # A bare name means this plugin's command.
        others = [other for other in (*others, *respelled) if other.startswith(own.origin.prefix)]
    elif not namespace:
        others = others or respelled
    severity: Severity | None = None
    cause = None
    if namespace and respelled:
        others, cause = respelled, "respelled"
        is_near = any(other.startswith(own.origin.prefix) for other in others)
        if own.name in others or not (is_near or _says_to_run(text, code, written)):
            severity = "hint"
    elif namespace.partition(":")[0] in names.namespaces:
        if name in names.namespaces or re.fullmatch(_STAND_INS, last):
            return None
        if own.origin.package:  # Another plugin's command does another job.
            others = [other for other in others if other.startswith(name.partition(":")[0] + ":")]
        others = sibling_command(view, name) or others or nearest_command(view, name)
    # A command's own name in its usage lines misleads nobody who has just called it.
    elif not others or own.name in others:
        return None
    elif namespace not in _OLD_PREFIXES:
        if namespace or not _says_to_run(text, code, written):
            return None
        # The menu offers a plugin's command to whoever types the rest of its name.
        if own.origin.package:
            severity, cause = "hint", "no prefix"
    problem = f"There is no command {quoted(written.target)}, so {view.host.agent} cannot run it."
    entries = (view.catalog.named(other)[0] for other in dict.fromkeys(others[:3]))
    meant = list(map(view.host.route.spelling, entries))
    return _Fault(problem, meant, severity=severity, cause=cause)


def _says_to_run(text: str, code: CodeRegions, name: Name) -> bool:
    around = surroundings(text, code, name.whole)
    # Outside code a listed name with a hyphen is a command too; `/users` alone may be a route.
    is_call = around.is_call or (around.is_listed and "-" in name.target)
    is_variable = name.target[0] == "$" and code.is_fenced(name.span.start)
    return is_call and not (around.names_paths or around.is_in_program or is_variable)


def _name_fault(view: HostView, own: Definition, name: Name) -> _Fault | None:
    """Judge a subagent's or a skill's name that reaches nothing."""
    if not (outcome := _outcome(view, own, name)):
        return None
    package, target = own.origin.package, name.target
    known = known_names(view, name.kind)
    prefix, last = target.partition(":")[0], re.split("[:/]", target)[-1]
    if target in known.names or ("/" in target and last in known.names and not known.alike(last)):
        return None  # Its own file says why it does not load.
    is_elsewhere = ":" in target and prefix not in known.packages and prefix != package
    problem = f"There is no {name.kind} {quoted(target, 100)}, so {view.host.agent} {outcome}."
    if is_elsewhere and "::" in target:
        advice = f"One colon follows a plugin's name, and {quoted(prefix)} must be installed."
        return _Fault(problem, advice=advice)
    if is_elsewhere:
        return None  # Another's plugin, which its users may have.
    # Another plugin may not be installed, so one of its names is no fix.
    others = known.alike(last)
    names = [each.name for each in others if not package or each.origin.package in (package, None)]
    if not names and own.is_blocked:
        return None  # Its plugin's subagents are not known until the manifest is mended.
    is_variable = name.key == SUBAGENT_PARAMETER and "_" in last
    if not names and (is_variable or re.fullmatch(_STAND_INS, last)):
        return None
    advice = "Add it to this plugin" if package else "Add it"
    if not names and others:
        advice += f", or write {quoted(others[0].name, 100)} if its users have that plugin too."
        return _Fault(problem, advice=advice)
    names = names or known.near(package, target, own.origin.prefix + last)
    return _Fault(problem, names, f"{advice}, or name another.")


def _barred(view: HostView, own: Definition, name: Name, found: Definition) -> _Fault | None:
    key = _key(own, name)
    if not key or not key.barred_by or not found.dialect or not found.file:
        return None
    # As a fact, so that a change to that file has this one checked again.
    if not found.file.prompt_fact(found.dialect, _switch(key.barred_by)):
        return None
    cause = f"{quoted(name.target, 100)} has `{key.barred_by}: true`"
    advice = "Remove that key there, or this name."
    return _Fault(f"{cause}, so {view.host.agent} {key.if_unknown}.", advice=advice)


@cache
def _switch(key: str) -> Callable[[Prompt], bool]:
    return lambda prompt: prompt.value(key) in (True, "true")


def _key(own: Definition, name: Name) -> Key | None:
    return own.dialect.vocabulary.by_name.get(name.key) if own.dialect and name.key else None


def _outcome(view: HostView, own: Definition, name: Name) -> str | None:
    """Return what the host does for want of this name; None if it never looks for it."""
    if name.key == SUBAGENT_PARAMETER:
        return view.host.if_subagent_unknown
    key = _key(own, name)
    if not key or (key.needs and own.read().string(key.needs[0]) != key.needs[1]):
        return None
    return key.if_unknown
