"""Discovering extension commands and custom commands. Their code is read, never run."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from slash_lsp.base import limits
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Declaration, Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found, single_file
from slash_lsp.hosts.shared.omp_family.folders import SCRIPT_ENDINGS, SCRIPT_PROVIDERS
from slash_lsp.hosts.shared.omp_family.installation import Installation

if TYPE_CHECKING:  # The parser is imported only for a project that has scripts.
    from slash_lsp.formats.typescript import Declared

_TOO_MANY_IMPORTS = (
    f"This extension has over {limits.EXAMINED:,} imports, more than slash-lsp follows, so "
    "commands may be missing. Bundle it."
)
_UNREADABLE = {
    "computed": "This command's name cannot be read without running the code, so slash-lsp cannot "
    "list it or tell what it shadows. {agent} is not affected. Give the name as a string "
    "literal here.",
    "syntax": "This module does not parse, so {agent} will fail to load its commands. "
    "Fix the syntax.",
    "no-export": "This module has no default export, so {agent} gets no command from it. "
    "Export a function that returns one.",
}


def extension_sources(installation: Installation) -> Iterator[Source]:
    disabled = strings(installation.settings.get("disabledExtensions"))
    for origin, paths in _extension_modules(installation):
        for path in paths:
            stem = os.path.splitext(os.path.basename(path))[0]
            name = os.path.basename(os.path.dirname(path)) if stem == "index" else stem
            if f"extension-module:{name}" not in disabled:
                yield Source(origin, file=path)


def load_extension(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    """Load the commands that a module registers, and those of the modules that it imports."""
    from slash_lsp.formats.typescript import read_extension

    scan, paths = installation.scan, [found.path]
    for source in (source for path in paths for source in single_file(scan, path)):
        if _is_readable(scan, source):
            module = source.file.fact(read_extension)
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
    providers = ("native", *filter(installation.reads_home_of, SCRIPT_PROVIDERS))
    user = [("user", installation.user_directory_of(provider)) for provider in providers]
    names = (installation.root, *(f".{provider}" for provider in SCRIPT_PROVIDERS))
    for level, root in (*user, *(("project", scan.absolute(name)) for name in names)):
        origin = _origin("custom", level, os.path.join(root, installation.folders.custom.name))
        for folder, is_directory in _listed(scan, origin).items():
            if is_directory:
                yield from (Source(origin, file=at) for at in _index(scan, folder, SCRIPT_ENDINGS))


def load_custom(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    from slash_lsp.formats.typescript import read_custom_commands

    if _is_readable(installation.scan, found):
        yield from _entries(installation, origin, found, found.file.fact(read_custom_commands))


def resolve_custom(installation: Installation, entries: list[Entry]) -> list[Entry]:
    agent = installation.agent
    rule = f"Among custom commands, {agent} takes the first it finds, and reads the user's first."
    entries = first_wins(without_repeats(entries), lambda *_: rule)
    taken = {entry.name for entry in entries if entry.status == "active"}
    bundled = _bundled("custom", installation.bundled_custom_commands)
    return entries + [entry for entry in bundled if entry.name not in taken]


def _origin(kind: Kind, level: str, directory: str | None = None) -> Origin:
    return Origin(kind, kind, level, f"{kind} ({level})", directory, is_installed=level == "plugin")


def _bundled(kind: Kind, commands: Iterable[tuple[str, str]]) -> list[Entry]:
    origin = Origin(kind, "bundled", None, "bundled")
    return [Entry(name, origin, declaration=Declaration(summary)) for name, summary in commands]


def _listed(scan: Scan, origin: Origin) -> dict[str, bool]:
    """Return each folder and module in an origin's directory, with whether it is a folder."""
    scan.origins.append(origin)
    directory = origin.directory or ""
    return {
        os.path.join(directory, child.name): child.is_directory
        for child in (scan.children(directory) if scan.exists(directory) else ())
        if child.name[0] != "." and (child.is_directory or child.name.endswith(SCRIPT_ENDINGS[:2]))
    }


def _index(scan: Scan, directory: str, endings: Iterable[str]) -> list[str]:
    """Return a folder's first index module, if it has one."""
    present = {child.name for child in scan.children(directory)}
    names = (f"index{ending}" for ending in endings)
    return [os.path.join(directory, name) for name in names if name in present][:1]


def _extension_modules(installation: Installation) -> Iterator[tuple[Origin, list[str]]]:
    """Yield each origin of extensions with the paths of its modules, in loading order."""
    scan = installation.scan
    roots = {"project": scan.absolute(installation.root), "user": installation.user_directory}
    for level, root in () if installation.is_disabled("native") else roots.items():
        directory = os.path.join(root, installation.folders.extensions.name)
        origin = _origin("extension", level, directory)
        yield origin, _modules_in(installation, origin)
    for folder in installation.package_directories():
        yield _origin("extension", "plugin"), _manifest(installation, folder)
    for path in map(scan.configured_path, strings(installation.settings.get("extensions"))):
        origin, modules = _origin("extension", "settings"), [path]
        if scan.exists(path) and os.path.isdir(path):
            inside = origin._replace(directory=path)
            modules = _package(installation, path) or _modules_in(installation, inside)
        yield origin, modules


def _modules_in(installation: Installation, origin: Origin) -> list[str]:
    modules = []
    for path, is_directory in _listed(installation.scan, origin).items():
        modules += _package(installation, path) if is_directory else [path]
    return modules


def _package(installation: Installation, folder: str) -> list[str]:
    return _manifest(installation, folder) or _index(installation.scan, folder, SCRIPT_ENDINGS[:2])


def _manifest(installation: Installation, directory: str) -> list[str]:
    package = read_config(installation.scan, os.path.join(directory, "package.json"))
    own = table_at(package, installation.agent) or table_at(package, "pi")
    paths = (_resolve(installation.scan, directory, at) for at in strings(own.get("extensions")))
    return list(filter(None, paths))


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
    for command in commands:
        name, span = command.name, command.span
        declaration = Declaration(command.description, span=span, is_nameless=name is None)
        entry = Entry(name or "?", origin, found.path, found.file, declaration=declaration)
        if name is None:
            message = _UNREADABLE[command.fault].format(agent=installation.agent)
            installation.scan.report(found.path, Problem("unreadable-name", span, message))
            entry = entry.not_loaded("Its name cannot be read.", deliberate=True)
        yield entry
