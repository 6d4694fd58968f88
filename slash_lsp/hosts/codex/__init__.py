"""Codex CLI 0.177.3. It has no custom slash commands: a skill is mentioned as `$name`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.config_files import read_config, strings, table_at, tables
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Scan, lineage
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import SKILL_FILE, Layout, refusing_marks, walk
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import Host
from slash_lsp.hosts.shared.builtins import named_builtins
from slash_lsp.hosts.shared.skills import WholeSkill
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.dialect import Call, Prompt
from slash_lsp.prompts.invocations import DOLLAR_MENTION, Invocation, leading_slash

_AGENT = "Codex"
_LAYOUT = Layout(_AGENT, SKILL_FILE, depths=range(7), hidden="skipped", follows_file_links=False)
_VARIABLE_NAMES = frozenset(
    (
        "PATH",
        "HOME",
        "USER",
        "SHELL",
        "PWD",
        "TMPDIR",
        "TEMP",
        "TMP",
        "LANG",
        "TERM",
        "XDG_CONFIG_HOME",
    )
)
_BUILTINS = named_builtins(
    _AGENT,
    """agents approve archive cd compact config copy daemon delete diff exit experimental export
    feedback fork goal hooks ide import init keymap logout mcp memories mention model new
    permissions pets plan plugins presets ps pwd raw rc recap rename resume review side skills
    status statusline theme title tui vim voice warnings worktree""",
)


class _Skill(WholeSkill):
    agent = _AGENT
    required = ("description",)
    longest_name = 64

    def expand(self, prompt: Prompt, call: Call) -> str:
        return prompt.body.text if call.is_bare else prompt.text

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        return [f"{_AGENT} sends your message as typed, and then this inside `<skill>` tags."]


_SKILL = _Skill()


def _discover(scan: Scan) -> list[Entry]:
    home = scan.directory_from("CODEX_HOME", os.path.join(scan.home, ".codex"))
    config = read_config(scan, os.path.join(home, "config.toml"))
    markers = strings(config.get("project_root_markers", [".git"]))
    roots = (
        d for d in lineage(scan.cwd) if any(scan.exists(os.path.join(d, name)) for name in markers)
    )
    projects = [place for place in scan.upwards(next(roots, scan.cwd)) if place != scan.home]
    origins = [
        _origin("project", place, folder, "skills")
        for place in projects
        for folder in (".agents", ".codex")
    ]
    origins += [_origin("user", scan.home, ".agents", "skills"), _origin("user", home, "skills")]
    origins += [_origin("system", home, "skills", ".system")._replace(is_installed=True)]
    origins += (
        [_origin("admin", os.sep, "etc", "codex", "skills")] if not scan.is_excluded(os.sep) else []
    )
    origins += scan.isolated("plugins", lambda: _plugin_origins(scan, home, config))
    settings = tables(table_at(config, "skills").get("config"))
    paths = strings([item.get("path") for item in settings if item.get("enabled") is False])
    disabled = {file_key(scan.configured_path(path)) for path in paths}
    skills = without_repeats(
        entry for origin in origins for entry in _skills(scan, origin, disabled)
    )
    return [*_BUILTINS, *_without_clashes(skills), *_old_prompts(scan, home)]


def _origin(level: str, *path: str) -> Origin:
    return Origin("skill", "codex", level, f"via {_AGENT} {level.title()}", os.path.join(*path))


def _plugin_origins(scan: Scan, home: str, config: dict[str, Any]) -> Iterator[Origin]:
    for id_, plugin in table_at(config, "plugins").items():
        name, _, marketplace = id_.rpartition("@")
        cache = os.path.join(home, "plugins", "cache", marketplace, name)
        if table_at(plugin).get("enabled") is False or not scan.exists(cache):
            continue
        versions = [child.name for child in scan.children(cache) if child.is_directory]
        newest = max(
            versions,
            key=lambda version: [int(n) for n in re.findall(r"\d{1,9}", version)],
            default="",
        )
        manifests = (
            os.path.join(cache, newest, f".{owner}-plugin", "plugin.json")
            for owner in ("codex", "claude")
        )
        if any(scan.exists(manifest) for manifest in manifests):
            origin = _origin("user", cache, newest, "skills")
            yield origin._replace(
                provider="codex-plugins",
                source=f"via plugin {name}",
                prefix=f"{name}:",
                is_installed=True,
            )


def _skills(scan: Scan, origin: Origin, disabled: set[str]) -> Iterator[Entry]:
    for found in refusing_marks(scan, _AGENT, walk(scan, origin, _LAYOUT)):
        if found.parts[0] == ".system" and found.skipped:
            continue  # It has an origin of its own.
        name, reason = found.file.fact(_SKILL.name_and_fault)
        entry = found.entry(origin.prefix + (name or found.parts[-1]), origin, _SKILL)
        if entry.name.upper() in _VARIABLE_NAMES:
            reason = (
                f"{_AGENT} takes `${entry.name}` for an environment variable. Rename the skill."
            )
        elif not re.fullmatch(DOLLAR_MENTION, f"${entry.name}"):
            reason = (
                f"A mention ends at any character but `A-Za-z0-9_:-`, so {quoted(entry.name)} "
                "cannot be typed. Rename it."
            )
        if found.file.key in disabled:
            entry = entry.not_loaded(
                "`skills.config` in config.toml switches it off.", deliberate=True
            )
        yield entry.not_loaded(reason) if reason and entry.status == "active" else entry


def _without_clashes(skills: list[Entry]) -> Iterator[Entry]:
    wanted = Counter(entry.name for entry in skills if entry.status == "active")
    for entry in skills:
        if entry.status == "active" and wanted[entry.name] > 1:
            reason = (
                f"Several skills have this name, so {_AGENT} attaches none, unless it is written "
                f"`[${entry.name}]({entry.path})`."
            )
            entry = entry._replace(status="shadowed", reason=reason)
        yield entry


def _old_prompts(scan: Scan, home: str) -> Iterator[Entry]:
    origin = _origin("user", home, "prompts")
    for found in walk(scan, origin, Layout(_AGENT)) if scan.exists(origin.directory or "") else ():
        reason = f"{_AGENT} no longer has custom prompts. Make it a skill in ~/.agents/skills."
        yield Entry(found.parts[-1], origin, found.path, found.file).not_loaded(reason)


def _mentions(text: str) -> list[Invocation]:
    """A repeat attaches once."""
    found = {
        (match["name"], match["path"]): Invocation(match["name"], path=match["path"])
        for match in re.finditer(DOLLAR_MENTION, text)
        if match["name"]
    }
    return list(found.values())


HOST = Host(
    "codex",
    _AGENT,
    _discover,
    Route(
        (
            Step("builtin", ("builtin",), leading_slash(WHITESPACE), interactive_only=True),
            Step("skill", ("skill",), _mentions, sigil="$", calls_anywhere=True),
        ),
        unknown_command="attaches nothing for it",
    ),
    folders=(".agents", ".codex"),
    signs=(".codex", os.path.join(".agents", "skills")),
    prompt_files=("editor/.tmp??????.md",),
)
