"""Skills that a repository publishes outside any package, and so for every agent."""

import os
from collections.abc import Iterator

from slash_lsp.base.problems import Problem
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.formats.frontmatter import LINE_FENCE
from slash_lsp.prompts.header_checks import header_problems


@file_rule
def repaired_header(file: CommandFile) -> Iterator[Problem]:
    """Report invalid YAML that loads only because this host repairs it."""
    entry, origin = file.entry, file.entry.origin
    if entry.kind != "skill" or not origin.is_published or origin.package or not entry.dialect:
        return
    prompt = entry.read()
    if not (prompt.header and prompt.header.was_repaired) or prompt.problems:
        return
    if not file.disk.is_agents_home(os.path.normpath(os.path.join(entry.path or "", "../../.."))):
        effect = f"{entry.dialect.agent} repairs it, but stricter agents skip the skill."
        yield from header_problems(prompt.text, LINE_FENCE.read(prompt.header.source), effect)
