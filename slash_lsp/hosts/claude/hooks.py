"""A plugin's hooks: where they are declared, which of them load, and which stop the plugin."""

import os
import re
from collections.abc import Iterator
from typing import Any

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import is_one_slip_from
from slash_lsp.catalog.config_files import strings, table_at
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.manifests import LIST, TEXT, Manifest, Shape, matching, path_inside
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats.json import JsonPath
from slash_lsp.hosts.claude import AGENT, HOOK_EVENTS, HOOKS
from slash_lsp.hosts.claude.hook_commands import exec_faults, shell_faults
from slash_lsp.hosts.claude.manifests import PLUGIN_FAILS

_EVENTS = HOOK_EVENTS.split()
# Claude Code would rather drop a plugin than run it without a hook that may deny a tool.
_GUARDS = frozenset(("PreToolUse", "PermissionRequest"))
# A Gemini CLI extension in the same folder reads the same file.
_GEMINI_EVENT = r"(?:Before|After)(?:Agent|Model|Tool|ToolSelection)|PreCompress"
_REQUIRED = {
    "command": ("command",),
    "prompt": ("prompt",),
    "agent": ("prompt",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
}
_TIMEOUT: Shape = (lambda v: type(v) in (int, float) and v > 0, "a number of seconds above 0")
_COMMAND_SHAPES: dict[str, Shape] = {
    "args": LIST,
    "async": (lambda value: isinstance(value, bool), "true or false"),
    "shell": matching("bash|powershell", "`bash` or `powershell`"),
}
_CODE = "broken-hook"
_OUTSIDE = "Events must be inside a top-level `hooks` object."
_NO_TABLE = "`hooks` must be an object whose keys are events."
_NONE_RUN = f"{AGENT} runs none of these hooks."


def with_hooks(plugin: Package) -> Package:
    """Return a plugin with its hooks, and report their faults, which may stop it."""
    tables = list(_event_tables(plugin))
    hooks = tuple(hook for t in tables for pair in t.values.items() for hook in _hooks_of(t, *pair))
    for hook in hooks:
        if hook.is_published and hook.values["type"] == "command":
            _check_command(hook, plugin.directory)
    failures = (plugin.failure, *(table.failure for table in tables))
    return plugin._replace(hooks=hooks, failure=next(filter(None, failures), None))


def has_broken_guard(scan: Scan, path: str, effect: str) -> bool:
    """Whether a settings file has a malformed hook of those that may deny a tool. Reports it."""
    file = Manifest(scan, path, effect, is_published=False, code="settings")
    file.values = {"hooks": {}} | file.values
    table = file.part(effect, "hooks")
    for event in (key for key in file.values if key in _GUARDS and file.values[key]):
        file.fail((event,), _OUTSIDE)
    if isinstance(file.values["hooks"], list) and file.values["hooks"]:
        file.fail(("hooks",), _NO_TABLE)
    for event, groups in table.values.items():
        if groups is not None and (event in _GUARDS or event == "hooks"):
            list(_hooks_of(table, event, groups))
    return bool(file.failure or table.failure)


def hook_parts(plugin: Package, origin: Origin) -> Iterator[Part]:
    origin = origin._replace(kind="hook", prefix="", separator=None)
    for hook in plugin.hooks:
        values, event = hook.values, str(hook.keys[-4])
        keys = _REQUIRED[values["type"]]
        part = Part(
            f"{event} ({values['matcher']})" if values["matcher"] else event,
            origin,
            hook.path,
            hook.scan.read(hook.path),
            span=hook.locate(keys[0]).value,
            action=" ".join((*(values[key] for key in keys), *strings(values.get("args")))),
            type=values["type"],
        )
        reason = f"Its package does not load. {plugin.failure}"
        yield part.not_loaded(reason, deliberate=True) if plugin.failure else part


def _event_tables(plugin: Package) -> Iterator[Manifest]:
    """Yield each object that maps events to their hooks."""
    paths = [os.path.normpath(os.path.join(plugin.directory, HOOKS))]
    for declaration in plugin.declarations:
        for keys, item in declaration.items("hooks"):
            if isinstance(item, dict):
                yield declaration.part(PLUGIN_FAILS, *keys, code=_CODE)
            elif isinstance(item, str) and declaration is plugin.entry:
                message = f"{AGENT} ignores a path to hooks here. Name it in `plugin.json`."
                if path_inside(plugin.directory, item) not in paths:
                    declaration.part(PLUGIN_FAILS, code=_CODE).warn(keys, message)
            elif isinstance(item, str) and item.endswith(".json"):
                paths += filter(None, [path_inside(plugin.directory, item)])
    for path in dict.fromkeys(paths):
        yield _read_file(plugin.manifest, path)


def _read_file(manifest: Manifest, path: str) -> Manifest:
    file = Manifest(
        manifest.scan,
        path,
        _NONE_RUN,
        is_published=manifest.is_published,
        code=_CODE,
        is_vital=False,
    )
    file.refuse_byte_order_mark()
    values = {} if file.failure else file.values
    table = file.part(PLUGIN_FAILS)
    table.values, table.is_vital = {}, True
    outside = [key for key in values if key in _EVENTS]
    if outside:
        stops = not _GUARDS.isdisjoint(outside)
        _report(table, (outside[0],), _OUTSIDE, "These never run.", stops=stops)
    if _is_another_format(events := values.get("hooks")):
        example = '`"SessionStart": [{"hooks": [...]}]`'
        table.warn_at_key(
            ("hooks",), f"{_NONE_RUN} It needs its own events, as in {example}.", None
        )
    elif isinstance(events, dict):
        table.keys, table.values = ("hooks",), events
    elif "hooks" in values:
        if events != []:  # An empty list loses nothing.
            stops = isinstance(events, list)
            _report(table, ("hooks",), _NO_TABLE, _NONE_RUN, stops=stops)
    elif values and not outside and "modules" not in values:
        table.warn((), f"`hooks` is missing. {_NONE_RUN}")
    return table


def _is_another_format(events: object) -> bool:
    """Whether it has several keys, none of them an event, and none with a list."""
    table = table_at(events)
    has_objects = len(table) > 1 and all(isinstance(value, dict) for value in table.values())
    return has_objects and table.keys().isdisjoint((*_EVENTS, "hooks"))


def _report(
    table: Manifest,
    keys: JsonPath,
    cause: str,
    effect: str,
    *,
    stops: bool,
    meant: str | None = None,
) -> None:
    if stops:
        table.fail(keys, cause, meant)
    else:
        table.warn(keys, f"{cause} {effect}", meant)


def _hooks_of(table: Manifest, event: str, groups: object) -> Iterator[Manifest]:
    """Yield an event's well-formed hooks, each with its entry's `matcher`, and report the rest."""

    def skip(keys: JsonPath, cause: str, meant: str | None = None) -> None:
        effect = f"{AGENT} skips it."
        _report(table, (event, *keys), cause, effect, stops=event in _GUARDS, meant=meant)

    if event not in _EVENTS:
        _report_unknown(table, event, groups)
        return
    if not isinstance(groups, list):
        skip((), 'An event needs a list, as in `[{"hooks": [...]}]`.')
        return
    for index, group in enumerate(groups):
        if not isinstance(hooks := table_at(group).get("hooks"), list):
            keys = [key for key in ("hooks", "hook") if key in table_at(group)][:1]
            skip((index, *keys), 'An entry needs a list of hooks, as in `{"hooks": [...]}`.')
        elif not isinstance(group.get("matcher", ""), str):
            skip((index, "matcher"), "`matcher` must be a string, such as `Edit|Write`.")
        else:
            for number, hook in enumerate(hooks):
                if fault := _shape_fault(table_at(hook)):
                    skip((index, "hooks", number, *fault[0]), *fault[1:])
                else:
                    found = table.part(PLUGIN_FAILS, event, index, "hooks", number)
                    found.values = hook | {"matcher": group.get("matcher")}
                    yield found


def _report_unknown(table: Manifest, event: str, value: object) -> None:
    if event == "hooks" and isinstance(value, dict):
        cause = "Events go directly in here, with no second `hooks` around them."
        _report(table, (event,), cause, _NONE_RUN, stops=not _GUARDS.isdisjoint(value))
    elif value and isinstance(value, (list, dict)):  # Text is a comment.
        extension = os.path.normpath(os.path.join(table.path, "../../gemini-extension.json"))
        if re.fullmatch(_GEMINI_EVENT, event) and table.scan.exists(extension):
            return
        plain = event.lower().replace("_", "").replace("-", "")
        meant = next((name for name in _EVENTS if is_one_slip_from(plain, name.lower())), None)
        message = f"{AGENT} has no event {quoted(event)}, so these hooks never run."
        table.warn_at_key((event,), message + (f" Use `{meant}`." if meant else ""), meant)


def _shape_fault(hook: dict[str, Any]) -> tuple[JsonPath, str, str | None] | None:
    """Return where a hook is malformed, how, and perhaps the string that would be right."""
    kind = hook.get("type")
    if not isinstance(kind, str):
        return (), 'A hook must be an object with a type, such as `"type": "command"`.', None
    if kind not in _REQUIRED:
        meant = next((name for name in _REQUIRED if is_one_slip_from(kind.lower(), name)), None)
        return ("type",), f"`type` must be one of {', '.join(map(quoted, _REQUIRED))}.", meant
    for key in _REQUIRED[kind]:
        if not isinstance(hook.get(key), str):
            return (key,), f"A hook of type `{kind}` needs a string under `{key}`.", None
    shapes = {"timeout": _TIMEOUT, "if": TEXT, **(_COMMAND_SHAPES if kind == "command" else {})}
    for key, (accepts, expected) in shapes.items():
        if key in hook and not accepts(hook[key]):
            return (key,), f"`{key}` must be {expected}.", None
    return None


def _check_command(hook: Manifest, directory: str) -> None:
    command = hook.values["command"]
    if "args" in hook.values:
        faults = exec_faults(hook.scan, directory, [command, *strings(hook.values["args"])])
    elif hook.values.get("shell") != "powershell":
        faults = shell_faults(hook.scan, directory, command)
    else:
        return
    for fault in faults:
        hook.warn(("command",), *fault)
