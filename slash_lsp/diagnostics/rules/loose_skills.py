"""Skills that a repository publishes outside any package, and so for every agent."""

import os
import re
from collections.abc import Iterator

from slash_lsp.base.problems import Problem
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.formats.frontmatter import LINE_FENCE
from slash_lsp.prompts.header_checks import header_problems

_OTHERS = r"(?i)codex|copilot|cursor|gemini|open ?code|windsurf|skills add|agentskills|other agents"


@file_rule
def repaired_header(file: CommandFile) -> Iterator[Problem]:
    """Report invalid YAML that loads only because this host repairs it."""
    entry, origin = file.entry, file.entry.origin
    if entry.kind != "skill" or not origin.is_loose or not entry.dialect:
        return
    prompt = entry.read()
    if not (prompt.header and prompt.header.was_repaired) or prompt.problems:
        return
    if file.disk.is_agents_home(os.path.normpath(os.path.join(entry.path or "", "../../.."))):
        return
    effect = f"{entry.dialect.agent} repairs it, but stricter agents skip the skill."
    if is_in_plugin := _is_in_plugin(file):
        effect = "The plugin does not load this skill, and strict agents would skip it."
    is_idle = is_in_plugin or _is_for_this_agent_alone(file)
    for problem in header_problems(prompt.text, LINE_FENCE.read(prompt.header.source), effect):
        yield problem._replace(severity="hint") if is_idle else problem


def _is_for_this_agent_alone(file: CommandFile) -> bool:
    """Whether the repository's README names this agent, and no other or installer for others."""
    readme = file.disk.read(os.path.join(file.view.environment.cwd, "README.md"))
    return bool(
        readme and file.view.host.agent in readme.text and not re.search(_OTHERS, readme.text)
    )


def _is_in_plugin(file: CommandFile) -> bool:
    """Whether it is in a plugin's folder. A repository that is a plugin may publish more."""
    manifests = [name for name in file.view.host.patterns.manifests if "marketplace" not in name]
    return any(
        file.disk.exists(os.path.normpath(os.path.join(folder, name)))
        for folder in lineage(os.path.dirname(file.entry.path or ""))
        if is_within(os.path.dirname(folder), file.view.environment.cwd)
        for name in manifests
    )
