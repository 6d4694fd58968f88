"""Where OpenCode finds commands and skills, and which one wins."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config, strings, table_at
from slash_lsp.catalog.entries import Declaration, Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import SKILL_FILE, Layout, walk
from slash_lsp.hosts.opencode.dialect import AGENT, Declared, Markdown, read_facts, wrongly_typed
from slash_lsp.hosts.shared.builtins import named_builtins

_BUILTINS = named_builtins(
    AGENT,
    """init review customize-opencode agents compact connect copy debug diff editor exit export fork
    help mcps models move new org redo rename sessions skills status themes thinking timeline
    timestamps undo update variants warp workspaces
    clear continue mo orgs q quit resume summarize switch-org toggle-thinking toggle-timestamps""",
)


def _origin(kind: Kind, level: str, directory: str | None) -> Origin:
    separator = "/" if kind == "file" else None
    return Origin(
        kind, "opencode", level, f"via {AGENT} {level.title()}", directory, separator=separator
    )


def discover(scan: Scan) -> list[Entry]:
    projects = _project_directories(scan)
    roots = _roots(scan, projects)
    configs = list(_configs(scan, roots, projects))
    files = list(_markdown_commands(scan, roots))
    declared = [entry for config in configs for entry in _declared_commands(scan, *config)]
    settings = (table_at(config, "skills") for _, _, config in configs)
    skills = _skills(
        scan, roots, projects, [p for table in settings for p in strings(table.get("paths"))]
    )
    entries = first_wins(without_repeats([*reversed([*declared, *files]), *skills]), _rule)
    culprits = [entry.path for entry in files if _has_wrong_type(entry)]
    culprits += [path for _, path, config in configs if _is_invalid(scan, path, config)]
    return [*(_broken(entry, culprits[0]) if culprits else entry for entry in entries), *_BUILTINS]


def _project_directories(scan: Scan) -> list[str]:
    if _is_set(scan, "OPENCODE_DISABLE_PROJECT_CONFIG"):
        return []
    return [place for place in scan.upwards(scan.repository_root(scan.cwd)) if place != scan.home]


def _roots(scan: Scan, projects: list[str]) -> list[tuple[str, str]]:
    """Each configuration folder with its level, weakest first, as OpenCode loads them."""
    settings = scan.directory_from("XDG_CONFIG_HOME", os.path.join(scan.home, ".config"))
    roots = [("user", os.path.join(settings, "opencode"))]
    roots += [("project", os.path.join(place, ".opencode")) for place in projects]
    roots.append(("user", os.path.join(scan.home, ".opencode")))
    if added := scan.variables.get("OPENCODE_CONFIG_DIR"):
        roots.append(("user", scan.absolute(added)))
    return roots


def _configs(
    scan: Scan, roots: list[tuple[str, str]], projects: list[str]
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    beside_code = (("project", place) for place in reversed(projects))
    for level, directory in (roots[0], *beside_code, *roots[1:]):
        for name in ("opencode.json", "opencode.jsonc"):
            path = os.path.join(directory, name)
            yield level, path, read_config(scan, path, comments=True)


def _has_wrong_type(entry: Entry) -> bool:
    return bool(
        entry.status == "active" and entry.file and entry.file.fact(read_facts).has_wrong_type
    )


def _broken(entry: Entry, culprit: str | None) -> Entry:
    assert isinstance(entry.dialect, Markdown)
    return entry._replace(dialect=replace(entry.dialect, broken_by=culprit))


def _is_invalid(scan: Scan, path: str, config: dict[str, Any]) -> bool:
    for name, command in table_at(config, "command").items():
        key = wrongly_typed(table_at(command))
        if key or not isinstance(table_at(command).get("template"), str):
            message = (
                f"The `{key or 'template'}` of {quoted(name)} is missing or of the wrong type, so "
                f"{AGENT} fails on every command. Mend it."
            )
            scan.report(
                path,
                Problem(
                    "frontmatter-value",
                    key_span(scan, path, name, after="command"),
                    message,
                    "error",
                ),
            )
            return True
    return False


def _is_set(scan: Scan, variable: str) -> bool:
    return scan.variables.get(variable, "").lower() in ("1", "true")


def _declared_commands(
    scan: Scan, level: str, path: str, config: dict[str, Any]
) -> Iterator[Entry]:
    for name, command in table_at(config, "command").items():
        texts = {key: value for key, value in table_at(command).items() if isinstance(value, str)}
        if "template" in texts:
            span = key_span(scan, path, name, after="command")
            dialect = Declared(
                template=texts["template"],
                summary=texts.get("description", ""),
                model=texts.get("model", ""),
                span=span,
            )
            origin = _origin("file", level, None)
            yield Entry(
                name, origin, path, scan.read(path), dialect, declaration=Declaration(span=span)
            )


def _markdown_commands(scan: Scan, roots: list[tuple[str, str]]) -> Iterator[Entry]:
    repaired: set[str | None] = set()
    dialects = {is_repeat: Markdown(is_repeat=is_repeat) for is_repeat in (False, True)}
    for level, root in dict.fromkeys(roots):
        for folder in ("commands", "command"):
            origin = _origin("file", level, os.path.join(root, folder))
            for found in walk(scan, origin, Layout(AGENT)):
                facts = found.file.fact(read_facts)
                is_repeat = facts.repaired_text is not None and facts.repaired_text in repaired
                repaired.add(facts.repaired_text)
                name = "" if is_repeat else facts.name
                entry = found.entry(name or "/".join(found.parts), origin, dialects[is_repeat])
                yield entry.not_loaded(facts.dropped) if facts.dropped else entry


def _skills(
    scan: Scan, roots: list[tuple[str, str]], projects: list[str], more: list[str]
) -> Iterator[Entry]:
    directories = [
        (level, os.path.join(root, name))
        for level, root in roots[::-1]
        for name in ("skills", "skill")
    ]
    foreign = [] if _is_set(scan, "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS") else [".claude"]
    for name in [] if _is_set(scan, "OPENCODE_DISABLE_EXTERNAL_SKILLS") else [*foreign, ".agents"]:
        places = (*(("project", place) for place in projects), ("user", scan.home))
        directories += [(level, os.path.join(place, name, "skills")) for level, place in places]
    directories += [("user", scan.configured_path(path)) for path in more]
    dialect = Markdown(is_skill=True)
    for level, directory in directories:
        origin = _origin("skill", level, directory)
        for found in walk(scan, origin, Layout(AGENT, SKILL_FILE)):
            facts = found.file.fact(read_facts)
            entry = found.entry(facts.name or found.parts[-1], origin, dialect)
            cause = (
                "whose header is invalid YAML. Mend it"
                if facts.has_invalid_yaml
                else "that has no `name`. Add one"
            )
            reason = facts.dropped or f"{AGENT} skips a skill {cause}."
            yield entry if facts.name or found.skipped else entry.not_loaded(reason)


def _rule(winner: Entry, loser: Entry) -> str:
    if loser.kind == "skill":
        return f"{AGENT} loads skills concurrently, so in fact either may win."
    return (
        f"{AGENT} lets the last one loaded win: "
        "its config folder, the project's upwards, then ~/.opencode."
    )
