"""Where git keeps its own files, read from the disk: running git could run a project's code."""

import os
import re
from collections.abc import Iterator

from slash_lsp.catalog.scan import Scan

_MOST_CONFIGS = 50
_SETTING = (
    r"(?m)^[ \t]*+(?:\[(?P<section>[\w.-]++)(?P<subsection>[ \t]++\"[^\n]*\")?\][ \t]*+)?"
    r"(?:(?P<key>[\w-]++)[ \t]*+=(?P<value>(?:\"(?:\\.|[^\"\\\n])*+\"|\\.|[^\"\\#;\n])*+))?"
)


def private_directory(scan: Scan, root: str) -> str:
    """Return a checkout's `.git`, or the folder that it points to in a worktree or submodule."""
    marker = os.path.join(root, ".git")
    return (_path_in(scan, marker, "gitdir:") if os.path.isfile(marker) else None) or marker


def common_directory(scan: Scan, root: str) -> str:
    """Return the folder with a checkout's `config` and `info`, which its worktrees share."""
    private = private_directory(scan, root)
    return _path_in(scan, os.path.join(private, "commondir")) or private


def excludes_files(scan: Scan, root: str) -> list[str]:
    """Return the user's own ignore files for a checkout, even if the scan leaves home out.

    The condition of an `includeIf` is not tested: what it names counts beside the rest.
    """
    home = scan.excluded_home or scan.home
    variables = os.environ if scan.excluded_home else scan.variables
    folder = os.path.join(variables.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git")
    configs = [variables.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"]
    if chosen := variables.get("GIT_CONFIG_GLOBAL"):
        configs.append(chosen)
    else:
        configs += (os.path.join(folder, "config"), os.path.join(home, ".gitconfig"))
    configs.append(os.path.join(common_directory(scan, root), "config"))
    configs.append(os.path.join(private_directory(scan, root), "config.worktree"))
    certain, possible, seen = os.path.join(folder, "ignore"), [], set[tuple[str, bool]]()
    for config in configs:
        for path, is_conditional in _named_excludes(scan, home, scan.absolute(config), seen):
            if is_conditional:
                possible.append(path)
            else:
                certain = path
    return [os.path.normpath(os.path.join(root, path)) for path in (*possible, certain) if path]


def _named_excludes(
    scan: Scan, home: str, config: str, seen: set[tuple[str, bool]], *, is_conditional: bool = False
) -> Iterator[tuple[str, bool]]:
    """Yield each `core.excludesFile` of a file and its includes, and whether it has a condition."""
    if (config, is_conditional) in seen or len(seen) >= _MOST_CONFIGS:
        return
    seen.add((config, is_conditional))
    file = scan.read(config)
    for name, value in _settings(file.text if file else ""):
        path = home + value[1:] if value.startswith("~/") else value
        if name in ("include.path", "includeif.*.path"):
            included = os.path.normpath(os.path.join(os.path.dirname(config), path))
            has_condition = is_conditional or name != "include.path"
            yield from _named_excludes(scan, home, included, seen, is_conditional=has_condition)
        elif name == "core.excludesfile":
            yield path, is_conditional


def ignores_case(scan: Scan, root: str) -> bool:
    """Whether a checkout has `core.ignoreCase`, which git sets in it on macOS and Windows."""
    file = scan.read(os.path.join(common_directory(scan, root), "config"))
    value = dict(_settings(file.text if file else "")).get("core.ignorecase", "")
    return value.lower() in ("true", "yes", "on", "1")


def _settings(text: str) -> Iterator[tuple[str, str]]:
    """Yield each name, in lower case and with `*` for a subsection, and its value."""
    section = ""
    for found in re.finditer(_SETTING, re.sub(r"\\\r?\n", "", text)):
        if found["section"]:
            section = found["section"] + (".*" if found["subsection"] else "")
        if found["key"] and "\0" not in found["value"]:
            value = re.sub(r'\\(.)|"', r"\1", found["value"].strip())
            yield f"{section}.{found['key']}".lower(), value


def _path_in(scan: Scan, path: str, label: str = "") -> str | None:
    """Return the path that one of git's pointer files holds."""
    file = scan.read(path)
    if not file or not file.text.startswith(label) or "\0" in file.text:
        return None
    target = file.text.removeprefix(label).strip()
    return os.path.normpath(os.path.join(os.path.dirname(path), target))
