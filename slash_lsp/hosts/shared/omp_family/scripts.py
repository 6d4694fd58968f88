"""Discovering extension commands and custom commands. Their code is read, never run."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Declaration, Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found, single_file
from slash_lsp.hosts.shared.omp_family.folders import SCRIPT_ENDINGS
from slash_lsp.hosts.shared.omp_family.installation import Installation

if TYPE_CHECKING:
    from slash_lsp.formats.typescript import Declared, ExtensionModule

_TOO_MANY_IMPORTS = (
    f"This extension has over {limits.EXAMINED:,} imports, more than slash-lsp follows, so "
    "commands may be missing. Bundle it."
)
_UNREADABLE = {
    "computed": "This command's name cannot be read without running the code, so slash-lsp cannot "
    "list it or tell what it shadows. {agent} is not affected. Give the name as a string "
    "literal here.",
    "syntax": (
        "This module does not parse, so {agent} will fail to load its commands. Fix the syntax."
    ),
    "no-export": "This module has no default export, so {agent} gets no command from it. "
    "Export a function that returns one.",
}


def extension_sources(installation: Installation) -> Iterator[Source]:
    disabled = strings(installation.settings.get("disabledExtensions"))
    for origin, path in _extension_modules(installation):
        stem = os.path.splitext(os.path.basename(path))[0]
        name = os.path.basename(os.path.dirname(path)) if stem == "index" else stem
        if f"extension-module:{name}" not in disabled:
            yield Source(origin, file=path)


def load_extension(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    """Load the commands that a module registers, and those of the modules that it imports."""
    scan, paths = installation.scan, [found.path]
    for source in (source for path in paths for source in single_file(scan, path)):
        if _is_readable(scan, source):
            module = source.file.fact(_extension)
            yield from _entries(installation, origin, source, module.commands)
            for specifier in module.imports[: limits.EXAMINED]:
                imported = _resolve(scan, os.path.dirname(source.path), specifier)
                if imported and imported not in paths and len(paths) <= limits.EXAMINED:
                    paths.append(imported)
            if max(len(module.imports), len(paths)) > limits.EXAMINED:
                scan.report_limit(found.path, _TOO_MANY_IMPORTS)


def resolve_extensions(installation: Installation, entries: list[Entry]) -> list[Entry]:
    entries += _bundled("extension", installation.bundled_extensions)
    return first_wins(without_repeats(entries[::-1]), lambda *_: "The last extension to load wins.")


def custom_sources(installation: Installation) -> Iterator[Source]:
    scan = installation.scan
    for level, root in installation.custom_command_roots():
        origin = _origin("custom", level, os.path.join(root, installation.folders.custom.name))
        for folder in _listed(scan, origin):
            if folder.is_directory and (path := _index(scan, folder.path, SCRIPT_ENDINGS)):
                yield Source(origin, file=path)


def load_custom(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    if _is_readable(installation.scan, found):
        yield from _entries(installation, origin, found, found.file.fact(_custom_commands))


def resolve_custom(installation: Installation, entries: list[Entry]) -> list[Entry]:
    rule = (
        f"Among custom commands, {installation.agent} takes the first it finds, "
        "and reads the user's first."
    )
    entries = first_wins(without_repeats(entries), lambda *_: rule)
    taken = {entry.name for entry in entries if entry.status == "active"}
    bundled = _bundled("custom", installation.bundled_custom_commands)
    return entries + [entry for entry in bundled if entry.name not in taken]


def _origin(kind: Kind, level: str, directory: str | None = None) -> Origin:
    return Origin(kind, kind, level, f"{kind} ({level})", directory, is_installed=level == "plugin")


def _bundled(kind: Kind, commands: Iterable[tuple[str, str]]) -> list[Entry]:
    origin = Origin(kind, "bundled", None, "bundled")
    return [Entry(name, origin, declaration=Declaration(summary)) for name, summary in commands]


class _Item(NamedTuple):
    path: str
    is_directory: bool


def _listed(scan: Scan, origin: Origin) -> Iterator[_Item]:
    if origin.directory:
        scan.origins.append(origin)
        for child in scan.children(origin.directory) if scan.exists(origin.directory) else ():
            if child.name[0] != "." and (
                child.is_directory or child.name.endswith(SCRIPT_ENDINGS[:2])
            ):
                yield _Item(os.path.join(origin.directory, child.name), child.is_directory)


def _index(scan: Scan, directory: str, endings: Iterable[str]) -> str | None:
    present = {child.name for child in scan.children(directory)}
    names = (f"index{ending}" for ending in endings)
    return next((os.path.join(directory, name) for name in names if name in present), None)


def _extension_modules(installation: Installation) -> Iterator[tuple[Origin, str]]:
    """Yield the origin and path of each extension module, in loading order."""
    scan = installation.scan
    if not installation.is_disabled("native"):
        for level, root in (
            ("project", scan.absolute(installation.root)),
            ("user", installation.user_directory),
        ):
            origin = _origin(
                "extension", level, os.path.join(root, installation.folders.extensions.name)
            )
            yield from ((origin, path) for path in _modules_in(installation, origin))
    for folder in installation.package_directories():
        yield from (
            (_origin("extension", "plugin"), path) for path in _manifest(installation, folder)
        )
    for setting in strings(installation.settings.get("extensions")):
        origin, path = _origin("extension", "settings"), installation.scan.configured_path(setting)
        modules = [path]
        if scan.exists(path) and os.path.isdir(path):
            modules = _package(installation, path) or list(
                _modules_in(installation, origin._replace(directory=path))
            )
        yield from ((origin, module) for module in modules)


def _modules_in(installation: Installation, origin: Origin) -> Iterator[str]:
    for item in _listed(installation.scan, origin):
        yield from _package(installation, item.path) if item.is_directory else [item.path]


def _package(installation: Installation, directory: str) -> list[str]:
    return _manifest(installation, directory) or list(
        filter(None, [_index(installation.scan, directory, SCRIPT_ENDINGS[:2])])
    )


def _manifest(installation: Installation, directory: str) -> list[str]:
    scan = installation.scan
    package = read_config(scan, os.path.join(directory, "package.json"))
    listed = strings(
        (table_at(package, installation.agent) or table_at(package, "pi")).get("extensions")
    )
    return list(filter(None, (_resolve(scan, directory, name) for name in listed)))


def _resolve(scan: Scan, directory: str, specifier: str) -> str | None:
    """Return the file that a relative import names. In TypeScript, `./a.js` may mean `a.ts`."""
    path = os.path.normpath(os.path.join(directory, specifier))
    stems = (path.removesuffix(".js"), os.path.join(path, "index"))
    candidates = (path, *(stem + ending for stem in stems for ending in SCRIPT_ENDINGS))
    files = (name for name in candidates if name.endswith(SCRIPT_ENDINGS) and scan.exists(name))
    return next(files, None)


def _is_readable(scan: Scan, found: Found) -> bool:
    if fault := found.file.fault:
        scan.report(found.path, fault.as_problem())
    return not fault


def _entries(
    installation: Installation, origin: Origin, found: Found, commands: "Iterable[Declared]"
) -> Iterator[Entry]:
    path, file = found.path, found.file
    for name, description, span, fault in commands:
        declaration = Declaration(description, span=span, is_nameless=name is None)
        entry = Entry(name or "?", origin, path, file, declaration=declaration)
        if name is None:
            message = _UNREADABLE[fault].format(agent=installation.agent)
            installation.scan.report(path, Problem("unreadable-name", span, message))
            entry = entry.not_loaded("Its name cannot be read.", deliberate=True)
        yield entry


# The parser is imported only for a project that has scripts.
def _extension(text: str) -> "ExtensionModule":
    from slash_lsp.formats.typescript import read_extension

    return read_extension(text)


def _custom_commands(text: str) -> "tuple[Declared, ...]":
    from slash_lsp.formats.typescript import read_custom_commands

    return read_custom_commands(text)
