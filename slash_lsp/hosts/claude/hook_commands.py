"""Whether a plugin's hook can start the script that its command names. Nothing is run."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.manifests import path_inside
from slash_lsp.catalog.scan import Scan

ROOT = "${CLAUDE_PLUGIN_ROOT}"
_ROOT = r"\$(?:\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)"
_INTERPRETER = r"(?:ba|z|da)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|php|uv|npx|source|\."
_WRAPPERS = ("exec", "env", "nohup")
_PLAIN_PATH = r"[\w@+. /-]+"
# With these, a command may test for its script, make it, or leave the user's folder first.
_PREPARATIONS = frozenset(("[", "test", "cd", "pushd", "chmod", "npm", "make"))
_LONGEST = 10_000


class CommandFault(NamedTuple):
    message: str
    mended: str | None = None
    """The command without this fault."""


def shell_faults(scan: Scan, directory: str, command: str) -> Iterator[CommandFault]:
    """Judge a command line, which `sh` runs with the plugin's folder in a variable."""
    # Imported late, because most plugins have no hooks.
    from slash_lsp.formats.shell import Word, simple_commands

    commands = simple_commands(command) if len(command) < _LONGEST else []
    programs = {words[0].text for words in commands}
    is_prepared = bool(programs & _PREPARATIONS or re.search(r"\[ ", command))
    bare, mended = list[Word](), command
    for words in commands:
        bare += (word for word in words if re.search(_ROOT, word.unquoted))
        texts = [re.sub("[\"']", "", word.text) for word in words]
        if is_prepared or (at := _script_index(texts)) is None:
            continue
        word, proper = words[at], _from_root(texts[at])
        rewritten = f'{command[: word.span.start]}"{proper}"{command[word.span.end :]}'
        if re.match(f"'{_ROOT}", word.text):
            message = f"Single quotes keep `{ROOT}` as it is, so the script is not found."
            yield CommandFault(f"{message} Use double quotes.", rewritten)
        else:
            yield from _script_faults(scan, directory, texts, at, rewritten)
    for word in sorted(bare, key=lambda word: word.span, reverse=True):
        enclosed = re.sub(rf'("[^"]*")|({_ROOT}[\w@+./-]*)', _enclosed, word.text)
        mended = mended[: word.span.start] + enclosed + mended[word.span.end :]
    if bare:
        message = f"`{ROOT}` is not quoted, so the hook fails for users whose path has a space."
        yield CommandFault(f"{message} Put the path in double quotes.", mended)


def exec_faults(scan: Scan, directory: str, words: Sequence[str]) -> Iterator[CommandFault]:
    """Judge a `command` with `args`, which no shell reads."""
    if (at := _script_index(words)) is not None:
        yield from _script_faults(scan, directory, words, at, None)


def _enclosed(found: re.Match[str]) -> str:
    return found[1] or f'"{found[2]}"'


def _from_root(path: str) -> str:
    return path if re.match(_ROOT, path) else f"{ROOT}/{path.removeprefix('./')}"


def _script_index(words: Sequence[str]) -> int | None:
    """Return which word is the program, or the file that an interpreter is given."""
    at = int(words[0] in _WRAPPERS and len(words) > 1)
    if not re.fullmatch(_INTERPRETER, posixpath.basename(words[at])):
        return at
    for index, word in enumerate(words[at + 1 :], at + 1):
        if word in ("-c", "-e", "-m", "-p", "-lc", "--eval"):
            return None
        if not word.startswith("-") and word not in ("run", "tsx", "python", "python3"):
            return index
    return None


def _script_faults(
    scan: Scan, directory: str, words: Sequence[str], at: int, from_root: str | None
) -> Iterator[CommandFault]:
    is_program = all(word in _WRAPPERS for word in words[:at])
    written = words[at]
    rooted = re.fullmatch(rf"{_ROOT}/({_PLAIN_PATH})", written)
    relative = rooted[1] if rooted else written
    path = path_inside(directory, relative) if re.fullmatch(_PLAIN_PATH, relative) else None
    # A dependency is installed later, and a project's own `.claude` is the user's.
    if not path or {"node_modules", ".venv", ".claude"} & set(relative.split("/")):
        return
    shown = quoted(relative, 80)
    if not rooted:
        # A path that the plugin lacks may well be one of the user's project.
        if ("/" in written or not is_program) and scan.exists(path) and os.path.isfile(path):
            message = f"{shown} is looked for in the user's project, not in the plugin."
            yield CommandFault(f"{message} Start it with `{ROOT}/`.", from_root)
    elif not scan.exists(path):
        has_ending = not is_program and scan.exists(f"{path}.js")  # Node adds it.
        # No build makes a shell or Python script, so git ignores that by mistake.
        is_built = not path.endswith((".sh", ".py")) and ignoring_line(scan, directory, path)
        if not has_ending and not is_built:
            yield CommandFault(f"The plugin has no {shown}, so the hook fails each time.")
    elif is_program and os.name != "nt" and not os.access(path, os.X_OK):
        message = f"{shown} is not executable, so the hook fails each time."
        yield CommandFault(f"{message} Run `chmod +x` on it, and commit that.")
