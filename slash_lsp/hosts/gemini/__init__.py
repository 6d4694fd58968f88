"""Gemini CLI 0.72.0, in a folder that it trusts."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import chain, count

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import SKILL_FILE, Layout, refusing_marks, walk
from slash_lsp.formats import javascript
from slash_lsp.hosts.base import Host
from slash_lsp.hosts.gemini.dialect import AGENT, COMMAND, SKILL
from slash_lsp.hosts.shared.builtins import named_builtins
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import Invocation

_LONGEST_PART = 50
_EXTENSION_SOURCE = "via extension "
_NAME = re.compile(f"/[{javascript.WHITESPACE}]*([^{javascript.WHITESPACE}]*)")
_BUILTINS = named_builtins(
    AGENT,
    """about agents auth bug bug-memory chat clear commands compress copy corgi directory docs
    editor export-session extensions footer gemma help hooks ide init mcp memory model oncall
    permissions plan policies privacy profile quit restore resume rewind settings setup-github
    shortcuts skills stats tasks terminal-setup theme tools upgrade vim voice background bg
    compact dir exit new statusline summarize usage""",
)


def _discover(scan: Scan) -> list[Entry]:
    home = scan.directory_from("GEMINI_CLI_HOME", scan.home)
    places = [("user", home), *([("project", scan.cwd)] if scan.cwd != home else [])]
    extensions = scan.isolated("extensions", lambda: sorted(_extensions(scan, home)))
    origins = [
        _origin("file", level, os.path.join(place, ".gemini", "commands"))
        for level, place in places
    ]
    origins += [
        _origin("file", "user", os.path.join(folder, "commands"), name)
        for name, folder in extensions
    ]
    commands = [entry for origin in origins for entry in _commands(scan, origin)]
    origins = [
        _origin("skill", level, os.path.join(place, folder, "skills"))
        for level, place in reversed(places)
        for folder in (".agents", ".gemini")
    ]
    for name, folder in extensions:
        origins.append(
            _origin("skill", "user", os.path.join(folder, "skills"), name)._replace(
                prefix=f"{name}:"
            )
        )
    skills = without_repeats(entry for origin in origins for entry in _skills(scan, origin))
    rule = f"{AGENT} ranks the project's skills above the user's, and `.agents` above `.gemini`."
    return [*_BUILTINS, *_renamed_apart(commands), *first_wins(skills, lambda *_: rule)]


def _origin(kind: Kind, level: str, directory: str, extension: str | None = None) -> Origin:
    source = _EXTENSION_SOURCE + extension if extension else f"via {AGENT} {level.title()}"
    separator = ":" if kind == "file" else None
    provider = "gemini-extensions" if extension else "gemini"
    return Origin(
        kind, provider, level, source, directory, separator=separator, is_installed=bool(extension)
    )


def _extensions(scan: Scan, home: str) -> Iterator[tuple[str, str]]:
    root = os.path.join(home, ".gemini", "extensions")
    enablement = read_config(scan, os.path.join(root, "extension-enablement.json"))
    here = "/" + scan.cwd.replace(os.sep, "/").strip("/") + "/"
    for child in scan.children(root) if scan.exists(root) else ():
        folder = os.path.join(root, child.name)
        name = read_config(scan, os.path.join(folder, "gemini-extension.json")).get("name")
        if isinstance(name, str):
            rules = strings(table_at(enablement, name).get("overrides"))
            matching = [
                rule
                for rule in rules
                if fnmatchcase(here, re.sub(r"^!|(?<![*/])$", lambda m: "" if m[0] else "/", rule))
            ]
            if not matching or not matching[-1].startswith("!"):
                yield name, folder


def _cleaned(part: str) -> str:
    part = re.sub(r"[^A-Za-z0-9_.-]", lambda match: "_" * javascript.length(match[0]), part)
    return part if len(part) <= _LONGEST_PART else part[: _LONGEST_PART - 3] + "..."


def _why_skipped(text: str) -> str | None:
    refusal = COMMAND.read(text).refusal
    return refusal.message if refusal else None


def _commands(scan: Scan, origin: Origin) -> Iterator[Entry]:
    for found in refusing_marks(scan, AGENT, walk(scan, origin, Layout(AGENT, ".toml"))):
        entry = found.entry(":".join(map(_cleaned, found.parts)), origin, COMMAND)
        reason = None if found.skipped or found.file.fault else found.file.fact(_why_skipped)
        yield entry.not_loaded(reason) if reason else entry


def _skills(scan: Scan, origin: Origin) -> Iterator[Entry]:
    for found in walk(scan, origin, Layout(AGENT, SKILL_FILE, depths=range(2))):
        name, reason = found.file.fact(SKILL.name_and_fault)
        entry = found.entry(origin.prefix + (name or found.parts[-1]), origin, SKILL)
        yield entry.not_loaded(reason) if reason and not found.skipped else entry


def _clash_prefix(origin: Origin) -> str:
    if origin.is_installed:
        return origin.source.removeprefix(_EXTENSION_SOURCE) + ":"
    return "user." if origin.level == "user" else "workspace."


def _renamed_apart(commands: list[Entry]) -> Iterator[Entry]:
    """Nobody keeps a name that is wanted twice."""
    wanted = Counter(entry.name for entry in (*_BUILTINS, *commands) if entry.status == "active")
    taken = set(wanted)
    for entry in commands:
        if entry.status != "active" or wanted[entry.name] == 1:
            yield entry
            continue
        base = _clash_prefix(entry.origin) + entry.name
        name = next(
            name for name in chain([base], (f"{base}{n}" for n in count(1))) if name not in taken
        )
        taken.add(name)
        reason = (
            f"Another command is also called `/{entry.name}`, so {AGENT} calls this one `/{name}`."
        )
        yield entry._replace(name=name, former_name=entry.name, reason=reason)


def _read(text: str) -> list[Invocation]:
    match = _NAME.match(text)
    return [Invocation(match[1], text[match.end() :], match.end(), text)] if match else []


HOST = Host(
    "gemini",
    AGENT,
    _discover,
    Route(
        (
            Step("builtin", ("builtin",), _read),
            Step("file", ("file",), _read),
            Step("skill", ("skill",), _read, interactive_only=True),
        )
    ),
    folders=(".gemini", ".agents"),
    signs=(".gemini", "GEMINI.md"),
    prompt_files=("gemini-edit-*/buffer.txt",),
    new_file=(".toml", 'description = "Say what it does"\nprompt = """\n{{args}}\n"""\n'),
)
