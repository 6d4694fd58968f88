"""The file that a name calls for. No name may lead outside its command folder."""

import os
import re

from slash_lsp.base.problems import Fix, InputError, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.formats.yaml_quoting import quote_scalar
from slash_lsp.hosts.base import Host
from slash_lsp.project.view import HostView

_PART = re.compile(r"\w(?:[\w.-]{0,100}[\w-])?")
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")


def refusal(message: str) -> InputError:
    return InputError("invalid-name", message)


def name_parts(origin: Origin, name: str) -> list[str]:
    """Split a name into folders and a file's stem. Raises InputError if no file can have it."""
    own = name.removeprefix(origin.prefix)
    parts = own.split(origin.separator) if origin.separator else [own]
    if any(not _PART.fullmatch(part) or _RESERVED_ON_WINDOWS.fullmatch(part) for part in parts):
        raise refusal(f"{quoted(name)} cannot be a name. Use letters, digits, `-` and `_`.")
    return parts


def _inside(origin: Origin, path: str) -> str:
    root = os.path.join(os.path.realpath(origin.directory or ""), "")
    if not os.path.join(os.path.realpath(os.path.dirname(path)), "").startswith(root):
        raise refusal(f"{path} would lie outside the command folder.")
    if os.path.lexists(path):
        raise refusal(f"{path} already exists.")
    return path


def new_command(view: HostView, typed: str) -> tuple[str, str] | None:
    """Return the path and text of a project file that would answer to `typed`."""
    sigil, name = typed[0], typed[1:]
    route = view.host.route
    origins = [
        origin
        for origin in view.catalog.origins
        if origin.level == "project" and origin.kind in ("file", "skill")
        if not origin.is_installed
        if route.step_for(origin.kind).sigil == sigil and name.startswith(origin.prefix)
    ]
    # The folder that the project already uses, else the host's own.
    origins.sort(
        key=lambda o: (-len(o.prefix), o.kind != "file", not os.path.isdir(o.directory or ""))
    )
    try:
        return new_file(view.host, origins[0], name) if origins and origins[0].directory else None
    except InputError:
        return None


def new_file(host: Host, origin: Origin, name: str) -> tuple[str, str]:
    """Return the path and first text of a name's file. Raises InputError if it can have none."""
    parts = name_parts(origin, name)
    stem = os.path.join(origin.directory or "", *parts)
    if origin.kind == "skill":
        header = f"name: {_as_yaml(parts[-1])}\ndescription: Say when to use it"
        return _inside(origin, os.path.join(stem, SKILL_FILE)), f"---\n{header}\n---\nThe steps.\n"
    ending, text = host.new_file
    return _inside(origin, stem + ending), text


def require_own_file(entry: Definition) -> tuple[str, SourceFile]:
    """Return a command's path and file. Raises InputError if it is not the user's to rename."""
    if not entry.path or not entry.file or entry.origin.is_installed:
        owner = "a plugin, whose next update would undo a rename" if entry.path else "the agent"
        raise refusal(f"{quoted(entry.name)} belongs to {owner}.")
    return entry.path, entry.file


def own_name_span(entry: Definition) -> Span | None:
    """Return the span of the value of a file's `name` key, if it has one."""
    prompt = entry.read() if entry.dialect and not entry.span else None
    return prompt.span_of("name") if prompt and prompt.string("name") else None


def twin_name_span(entry: Definition) -> Span | None:
    """Return the span of a skill's `name`, if it is that of its folder. The two must stay equal."""
    folder, file = os.path.split(entry.path or "")
    span = own_name_span(entry) if file == SKILL_FILE else None
    return span if span and entry.read().string("name") == os.path.basename(folder) else None


def renamed_value(text: str, span: Span, name: str) -> Edit:
    """Replace a YAML value with a name, inside the quotes that it has."""
    mark = text[span.start]
    return Edit(span, mark + name + mark if mark in "'\"" and mark not in name else _as_yaml(name))


def renaming(entry: Definition, name: str, *, is_second_name: bool = False) -> Fix:
    """Return the change that gives it another name. Raises InputError if there is none."""
    origin, (path, file) = entry.origin, require_own_file(entry)
    parts = name_parts(origin, name)
    own, title = name.removeprefix(origin.prefix), f"Rename to {quoted(name)}"
    if span := entry.span:
        mark = span.of(file.text)[0]
        if span.of(file.text) != mark + entry.name + mark:
            raise refusal("Its name is not one string literal. Change it by hand.")
        if own != entry.name and re.search(rf'"{re.escape(own)}"\s*:\s*\{{', file.text):
            raise refusal(f"The file has a key {quoted(own)} already.")
        return Fix(title, (Edit(span, mark + own + mark),))
    if is_second_name and (span := own_name_span(entry)):
        return Fix(title, (renamed_value(file.text, span, own),))
    span = entry.dialect.name_span(entry.read()) if entry.dialect else None
    twin = twin_name_span(entry)
    if isinstance(entry, Part):
        span, twin = _part_name_spans(entry)
    if span and not twin:
        return Fix(title, (renamed_value(file.text, span, own),))
    is_skill = os.path.basename(path) == SKILL_FILE
    moved = os.path.dirname(path) if is_skill else path
    base = origin.directory if origin.separator and origin.directory else os.path.dirname(moved)
    ending = (entry.dialect.file_ending if entry.dialect else None) or os.path.splitext(path)[1]
    if twin and not is_skill:
        base, ending = (
            os.path.dirname(path),
            os.path.basename(path)[len(entry.read().string("name")) :],
        )
    target = os.path.join(base, *parts) + ("" if is_skill else ending)
    is_relative_link = os.path.islink(moved) and not os.path.isabs(os.readlink(moved))
    if is_relative_link and os.path.dirname(target) != os.path.dirname(moved):
        raise refusal("It is a relative link, which would break in another folder.")
    edits = (renamed_value(file.text, twin, own),) if twin else ()
    return Fix(title, edits, move=(moved, _inside(origin, target)))


def _part_name_spans(part: Part) -> tuple[Span | None, Span | None]:
    """Return the span of the `name` that names a subagent, and again if its file has that name."""
    if not part.dialect:
        raise refusal("It is not written as a subagent's file. Change it by hand.")
    written = part.read().string("name")
    span = own_name_span(part) if part.origin.prefix + written == part.name else None
    return span, span if os.path.basename(part.path or "").startswith(f"{written}.") else None


def _as_yaml(name: str) -> str:
    is_word = name[0].isalpha() and name.lower() not in ("true", "false", "null")
    return name if is_word else quote_scalar(name)
