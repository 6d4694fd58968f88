"""Which skills OpenCode's default agent may load."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from json import loads
from typing import Any

from slash_lsp.base.globs import matches_wildcards
from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.opencode import AGENTS, MODES
from slash_lsp.hosts.opencode.dialect import read_file
from slash_lsp.hosts.opencode.installation import Installation

_Table = dict[str, Any]
_KEYS = ("tools", "permission")


class SkillPermissions:
    def __init__(self, scan: Scan, installation: Installation) -> None:
        configs = [config.values for config in installation.configs.values()]
        chosen = (c["default_agent"] for c in reversed(configs) if c.get("default_agent"))
        agent = str(next(chosen, "build"))
        general = _merged([*map(_permission, configs), _from_environment(scan)])
        general = _merged([_switches(_merged(table_at(c, "tools") for c in configs)), general])
        definitions = (
            *(table_at(config, "agent", agent) for config in configs),
            *_agent_files(scan, installation, agent),
            *(table_at(config, "mode", agent) for config in configs),
        )
        own = _merged(_switches(table_at(d, "tools")) | _permission(d) for d in definitions)
        self._rules = [
            (glob, action, owner)
            for owner, table in (("the configuration", general), (f"the agent `{agent}`", own))
            for tool, rule in table.items()
            if _matches("skill", tool)
            for glob, action in (rule if isinstance(rule, dict) else {"*": rule}).items()
        ]

    def action(self, skill: str) -> tuple[object, str]:
        """Return what the last matching rule says, and whose rule that is."""
        matching = (rule[1:] for rule in reversed(self._rules) if _matches(skill, rule[0]))
        return next(matching, ("allow", ""))


def _matches(name: str, glob: str) -> bool:
    """Match with `*` and `?` alone. A last ` *` may match nothing at all."""
    name, glob = name.replace("\\", "/"), glob.replace("\\", "/").replace("[", "[[]")
    return matches_wildcards(name, glob) or matches_wildcards(name, glob.removesuffix(" *"))


def _permission(table: _Table) -> _Table:
    value = table.get("permission")
    return {"*": value} if isinstance(value, str) else table_at(value)


def _switches(tools: _Table) -> _Table:
    return {tool: "allow" if is_on else "deny" for tool, is_on in tools.items()}


def _from_environment(scan: Scan) -> _Table:
    with suppress(ValueError, RecursionError):
        return table_at(loads(scan.variables.get("OPENCODE_PERMISSION", "{}")))
    return {}


def _agent_files(scan: Scan, installation: Installation, agent: str) -> Iterator[_Table]:
    for _, root in installation.roots:
        for folder in (*AGENTS, *MODES):
            if file := scan.read(os.path.join(root, folder.name, f"{agent}.md")):
                yield file.fact(_rules_in_header)


def _rules_in_header(text: str) -> _Table:
    prompt = read_file(text, "")
    return {key: prompt.value(key) for key in _KEYS}


def _merged(tables: Iterable[_Table]) -> _Table:
    """Merge tables, and those directly in them. A key keeps its first place and its last value."""

    def merge(old: _Table, new: _Table) -> _Table:
        inner = {k: table_at(old, k) | v for k, v in new.items() if isinstance(v, dict)}
        return old | new | inner

    return reduce(merge, tables, {})
