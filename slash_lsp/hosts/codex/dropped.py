"""Why Codex leaves a part of a Claude Code plugin out."""

import os

from slash_lsp.catalog.config_files import table_at, tables
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.formats.json import parse_json
from slash_lsp.hosts.codex.dialect import CONVERTED

_EVENTS = """PermissionRequest PostCompact PostToolUse PreCompact PreToolUse SessionEnd SessionStart
    Stop SubagentStart SubagentStop UserPromptSubmit""".split()


def why_dropped(definition: Definition) -> str | None:
    if not definition.file or definition.kind == "skill":
        return None
    if isinstance(definition, Part) and definition.kind == "hook":
        return _why_never_run(definition, definition.file.text)
    if definition.kind == "file":
        return definition.file.fact(CONVERTED.why_skipped)
    return "it takes none from a plugin"


def _why_never_run(hook: Part, text: str) -> str | None:
    """Judge a hook that Claude Code has read, so that its file is well formed."""
    if os.path.basename(hook.path or "") == "plugin.json":
        return "it does not read hooks in this form: move them to `hooks/hooks.json`"
    if os.path.basename(hook.path or "") != "marketplace.json":
        values = table_at(parse_json(text))
        if values.keys() - {"description", "hooks"}:
            return "it refuses a file of hooks with any key but `hooks` and `description`"
        events = table_at(values, "hooks")
        groups = (group for event in _EVENTS for group in tables(events.get(event)))
        if any(each.get("type") == "http" for g in groups for each in tables(g.get("hooks"))):
            return "it refuses a file that has an `http` hook"
    if hook.name.partition(" ")[0] not in _EVENTS:
        return "it has no such event"
    return "it runs no `prompt` or `agent` hook" if hook.type in ("prompt", "agent") else None
