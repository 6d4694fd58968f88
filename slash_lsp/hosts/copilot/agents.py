"""The agents that a header may ask for."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Layout, files_in
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.copilot.dialect import dialect_for, is_hidden, name_and_agent
from slash_lsp.hosts.copilot.settings import ChatSettings

BUILT_IN_AGENTS = frozenset(("agent", "ask", "edit", "Ask", "Plan"))
_PROJECT_FOLDERS = (".github/agents", ".github/chatmodes", ".claude/agents")
_FOLDERS = (*_PROJECT_FOLDERS, "~/.copilot/agents", "~/.claude/agents")
_LAYOUT = Layout(AGENT, depths=range(1), finds_near_misses=False)


def custom_agents(scan: Scan, settings: ChatSettings) -> Iterator[str]:
    dialect = dialect_for(is_skill=False, lacks_agent=False, mark=None)
    folders = [place.path for place in settings.locations("chat.agentFilesLocations", _FOLDERS)]
    for folder in (*folders, os.path.join(settings.profile, "prompts")):
        for found in files_in(scan, folder, _LAYOUT):
            stem = found.parts[-1]
            if stem.endswith((".prompt", ".instructions")):
                continue
            if fault := found.file.fault:
                scan.report(found.path, fault.as_problem())
            if not found.file.fact(is_hidden):
                name, _ = found.file.prompt_fact(dialect, name_and_agent)
                yield name or stem.removesuffix(".agent").removesuffix(".chatmode")
