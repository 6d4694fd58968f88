"""Finding the command files in one directory, and the near misses beside them."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.problems import quoted
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import TOO_LARGE_FILE, SourceFile, broken_link
from slash_lsp.catalog.ignore import IgnoreRules
from slash_lsp.catalog.links import WITHHELD, withheld
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Child, Scan, as_prefix
from slash_lsp.prompts.dialect import Dialect

SKILL_FILE = "SKILL.md"
ENVIRONMENT_MARKS = frozenset(("pyvenv.cfg", "conda-meta"))
_TOO_DEEP = (
    f"This is over {limits.NESTING} folders down, so slash-lsp does not read it. Move it up."
)
# A skipped folder may be huge, as a link to a source tree is, and all that is entered is watched.
_DEEPEST_NEAR_MISS = 2
_NEAR_ENDINGS = (".md", ".markdown", ".mdx", ".md.txt", ".toml")
_TO_TOML = 'Rewrite it as TOML, with its text in `prompt = """..."""`.'
_TO_MARKDOWN = "Rewrite it as Markdown, with the text of `prompt` as its body."
_EDITOR_FILE_PREFIXES = (".#", "._")


class Layout(NamedTuple):
    """Which of the files below a directory a host loads."""

    agent: str
    ending: str = ".md"
    """The files' ending, or `SKILL.md` for skills, whose other files are not near misses."""
    depths: range = range(limits.NESTING + 1)
    """How many folders down a file may be."""
    hidden: Literal["loaded", "skipped", "unless-listed"] = "loaded"
    """Whether hidden names load.

    `unless-listed` loads only those that a `!` ignore line matches.
    """
    ignore_files: Literal["unused", "in-repository", "anywhere", "sparing"] = "unused"
    """Where `.gitignore` counts. `sparing` is described at `IgnoreRules.sparing`."""
    follows_folder_links: bool = True
    follows_file_links: bool = True
    skips_node_modules: bool = False
    finds_near_misses: bool = True
    takes_any_folder: bool = False
    """Whether even a folder called `node_modules` can be a skill, or hold some."""


class Found(NamedTuple):
    path: str
    parts: tuple[str, ...]
    """The folders below the directory, then the file's name without its ending."""
    file: SourceFile
    skipped: str | None
    """Why the host does not load it."""
    proper_path: str | None = None
    is_foreign: bool = False
    """Whether it is TOML where Markdown is read, or the reverse.

    Its content is then not checked.
    """

    def entry(self, name: str, origin: Origin, dialect: Dialect, *aliases: str) -> Entry:
        # A skill that came with a dependency is not the user's to mend.
        if origin.kind == "skill" and "node_modules" in self.parts[:-2]:
            origin = origin._replace(is_installed=True)
        entry = Entry(name, origin, self.path, self.file, dialect, aliases)
        if not self.skipped:
            return entry
        entry = entry.not_loaded(self.skipped)
        if self.is_foreign:
            return entry._replace(dialect=None)
        return entry._replace(proper_path=self.proper_path)

    def part(self, name: str, origin: Origin, dialect: Dialect) -> Part:
        part = Part(name, origin, self.path, self.file, None if self.is_foreign else dialect)
        return part.not_loaded(self.skipped) if self.skipped else part


def walk(scan: Scan, origin: Origin, layout: Layout) -> Iterator[Found]:
    """Find the files below an origin's directory, depth first and in byte order."""
    if not origin.directory:
        return
    scan.origins.append(origin)
    rules = None
    if scan.exists(origin.directory) and layout.ignore_files == "sparing":
        rules = IgnoreRules.sparing(scan, origin.directory)
    elif scan.exists(origin.directory) and layout.ignore_files != "unused":
        needs_repository = layout.ignore_files == "in-repository"
        rules = IgnoreRules.around(scan, origin.directory, needs_repository=needs_repository)
    yield from _Walker(scan, layout).visit(origin.directory, (), rules, None)


def files_in(scan: Scan, directory: str, layout: Layout) -> Iterator[Found]:
    """Walk a directory that bears on commands and holds none."""
    if scan.exists(directory):
        yield from _Walker(scan, layout).visit(directory, (), None, None)


def misplaced(
    scan: Scan, directory: str, meant: Origin, layout: Layout, why: str | None
) -> Iterator[Found]:
    """Find the files of a directory that is easily mistaken for one the host reads."""
    if scan.exists(directory):
        is_skill = layout.ending == SKILL_FILE
        advice = f"Move the {'skill' if is_skill else 'file'} to {meant.directory}."
        reason = why or f"{layout.agent} does not read this folder. {advice}"
        for found in _Walker(scan, layout).visit(directory, (), None, reason):
            if why and found.is_foreign:
                continue  # A folder that this host is told to pass over is left to another.
            folders, stem = found.parts[:-1], found.parts[-1]
            if len(folders) not in layout.depths:
                folders = (stem,) * is_skill
            name = SKILL_FILE if is_skill else stem + layout.ending
            proper = os.path.join(meant.directory or "", *folders, name)
            yield found._replace(parts=found.parts[-1:], proper_path=None if why else proper)


def single_file(scan: Scan, path: str) -> Iterator[Found]:
    """Find one file by its path, if it exists."""
    scan.exists(path)
    key = scan.key(path)
    if file := withheld(scan, path, key) or scan.load(key) or broken_link(path):
        folder, name = os.path.split(path)
        stem = os.path.basename(folder) if name == SKILL_FILE else os.path.splitext(name)[0]
        yield Found(path, (stem,), file, None)


def without_byte_order_mark(scan: Scan, agent: str, found: Found) -> Found:
    """Mark a file with a byte order mark as skipped, for a host whose parser fails on one."""
    if found.skipped or not scan.has_byte_order_mark(found.file):
        return found
    reason = f"{agent} skips a file that starts with a byte order mark. Save it as plain UTF-8."
    return found._replace(skipped=reason)


def _is_ordinary(name: str, stem: str) -> bool:
    return name.startswith(_EDITOR_FILE_PREFIXES) or stem.upper() == "README"


def _opens_with_title(text: str) -> bool:
    return text.startswith("# ")


def _is_settings(toml: str) -> bool:
    """Whether it has keys, and none for a command's or a subagent's text."""
    keys = re.findall(r"""(?m)^[ \t]*+["']?([\w-]++)["']?[ \t]*=""", toml)
    return bool(keys) and {"prompt", "developer_instructions"}.isdisjoint(keys)


def _is_index(text: str) -> bool:
    """Whether its title is about skills, and it lists them."""
    title = re.match(r"(?i)# .*\bskills\b.*", text[:200])
    is_so_called = title and re.search(
        r"(?i)\b(?:catalog(?:ue)?|index|list of|skills list)\b", title[0]
    )
    return bool(title and (is_so_called or f"/{SKILL_FILE}" in text))


class _Walker:
    def __init__(self, scan: Scan, layout: Layout) -> None:
        self._scan = scan
        self._layout = layout
        self._finds_skills = layout.ending == SKILL_FILE
        self._unwatched = (".venv", "node_modules") if self._finds_skills else (".venv",)
        self._entered: list[str] = []
        self._links_followed: set[str] = set()

    def visit(
        self,
        directory: str,
        folders: tuple[str, ...],
        rules: IgnoreRules | None,
        skipped: str | None,
    ) -> Iterator[Found]:
        self._entered.append(key := self._scan.key(directory))
        children = self._scan.children(directory)
        prefix = as_prefix(directory)
        for child in children:
            reason = skipped or self._why_hidden(child, rules)
            if reason and not self._layout.finds_near_misses:
                continue
            if not child.is_directory:
                # Where no link is involved, path and key can be one string.
                path = child.key if key == directory and not child.is_link else prefix + child.name
                if found := self._file(path, child, folders, reason):
                    yield found
                elif child.is_link and not (folders or reason) and self._may_be_folder(child.name):
                    self._scan.report_if_broken(prefix + child.name)
            elif reason and len(folders) >= _DEEPEST_NEAR_MISS:
                continue
            elif self._may_enter(child, len(folders), children, prefix):
                if child.is_link and not self._layout.follows_folder_links:
                    if not self._layout.finds_near_misses:
                        continue
                    reason = reason or (
                        f"{self._layout.agent} does not follow links to folders, such as "
                        f"{quoted(child.name)}. Link to the file itself."
                    )
                below = None
                if rules and not reason:
                    names = (inner.name for inner in self._scan.children(prefix + child.name))
                    below = rules.below(child.name, set(names))
                yield from self.visit(prefix + child.name, (*folders, child.name), below, reason)
        self._entered.pop()
        is_environment = any(child.name in ENVIRONMENT_MARKS for child in children)
        # A host may find a skill in there, but nobody writes one there, and it is huge.
        if folders and (is_environment or folders[-1] in self._unwatched):
            self._scan.leave_unwatched(directory)

    def _may_be_folder(self, name: str) -> bool:
        """Whether a link of this name was probably meant to lead to commands, or to a skill."""
        is_other = "." in name or name.isupper() or name == "node_modules"
        return self._layout.follows_folder_links and 1 in self._layout.depths and not is_other

    def _may_enter(self, child: Child, depth: int, siblings: list[Child], prefix: str) -> bool:
        if child.name == ".git":
            return False
        if child.name == "node_modules" and not self._enters_node_modules(depth, prefix):
            return False
        if depth >= limits.NESTING:
            if depth in self._layout.depths:
                self._scan.report_limit(prefix + child.name, _TOO_DEEP)
            return False
        if not self._layout.finds_near_misses and depth + 1 >= self._layout.depths.stop:
            return False
        # Past the host's depth, look just far enough to name a skill that is filed too deep.
        is_past_depth = self._finds_skills and depth + 1 not in self._layout.depths and depth > 0
        if is_past_depth and (
            depth > self._layout.depths.stop or any(item.name == SKILL_FILE for item in siblings)
        ):
            return False
        if child.is_link:
            if any((folder + os.sep).startswith(child.key + os.sep) for folder in self._entered):
                self._scan.warnings.append(
                    f"{prefix}{child.name}: not followed: it is a link loop."
                )
                return False
            # Links that fan out to the same folders would multiply the walk.
            if self._entered[-1] + child.name in self._links_followed:
                return False
            self._links_followed.add(self._entered[-1] + child.name)
        return True

    def _enters_node_modules(self, depth: int, prefix: str) -> bool:
        layout = self._layout
        if layout.skips_node_modules or not self._finds_skills:
            return not layout.skips_node_modules
        # It is huge, so it is not searched for near misses alone.
        skill = os.path.join(prefix + "node_modules", SKILL_FILE)
        return layout.takes_any_folder and (
            depth + 2 in layout.depths or (depth + 1 in layout.depths and self._scan.exists(skill))
        )

    def _why_hidden(self, child: Child, rules: IgnoreRules | None) -> str | None:
        agent, hidden = self._layout.agent, self._layout.hidden
        verdict = rules.verdict(child.name, is_directory=child.is_directory) if rules else None
        if verdict and verdict.is_ignored:
            return (
                f"{agent} skips it, because {quoted(verdict.line)} in {verdict.path} ignores it. "
                "Change that line, or move the file."
            )
        if child.name[0] != "." or hidden == "loaded" or (hidden == "unless-listed" and verdict):
            return None
        return f"{agent} skips hidden names such as {quoted(child.name)}. Remove the dot."

    def _file(
        self, path: str, child: Child, folders: tuple[str, ...], reason: str | None
    ) -> Found | None:
        layout, name = self._layout, child.name
        stem = name.removesuffix(layout.ending)
        if self._finds_skills:
            if name.lower() != SKILL_FILE.lower():
                return None if folders or reason else self._flat_skill(path, child)
            if name != SKILL_FILE:
                above = (os.path.join(folder, SKILL_FILE) for folder in self._entered[1:-1])
                if any(map(self._scan.exists, above)):
                    return None  # It is one of that skill's own pages.
                reason = f"{layout.agent} reads only `SKILL.md`, in that letter case. Rename it."
            stem = folders[-1] if folders else os.path.basename(os.path.dirname(path))
        elif stem == name:
            ending = next((end for end in _NEAR_ENDINGS if name.lower().endswith(end)), None)
            if not ending or (folders and ending == ".toml"):
                return None
            advice = "Rename it."
            if (ending == ".toml") != (layout.ending == ".toml"):
                advice = _TO_TOML if layout.ending == ".toml" else _TO_MARKDOWN
            only = f"{layout.agent} reads only files that end in `{layout.ending}`. {advice}"
            reason = f"{reason} {only}" if reason else only
            stem = name[: -len(ending)]
        if not reason and len(folders) not in layout.depths:
            reason = self._wrong_depth()
        if not reason and child.is_link and not layout.follows_file_links:
            reason = f"{layout.agent} does not follow a link to this file. Link to its folder."
        if reason and (_is_ordinary(name, stem) or not layout.finds_near_misses):
            return None
        file = self._load(path, child)
        # Emacs marks a file as being edited with a broken link.
        if file is None and not name.startswith(_EDITOR_FILE_PREFIXES):
            file = broken_link(path)
        if file is None:
            return None
        # The host does load an oversized file, so that one keeps its name.
        fault = file.fault
        if fault and fault not in (TOO_LARGE_FILE, WITHHELD):
            reason = fault.message
        if not reason:
            return Found(path, (*folders, stem), file, None)
        is_foreign = name.lower().endswith(".toml") != (layout.ending == ".toml")
        if is_foreign and name.lower().endswith(".toml") and file.fact(_is_settings):
            return None
        proper = self._proper_path(path, folders, stem)
        return Found(path, (*folders, stem), file, reason, proper, is_foreign)

    def _load(self, path: str, child: Child) -> SourceFile | None:
        return withheld(self._scan, path, child.key) or self._scan.load_child(child)

    def _flat_skill(self, path: str, child: Child) -> Found | None:
        """Find a skill that is saved as `<name>.md`. Names in capitals are documents."""
        directory, stem = os.path.dirname(path), child.name.removesuffix(".md")
        if stem == child.name or not stem.islower() or _is_ordinary(child.name, stem):
            return None
        # Beside a SKILL.md it is one of that skill's own files.
        siblings = self._scan.children(directory)
        if any(sibling.name == SKILL_FILE for sibling in siblings):
            return None
        file = self._load(path, child) if self._layout.finds_near_misses else None
        # Among proper skills, a page that opens with a title and no header is for them to share.
        skills = (os.path.join(directory, s.name, SKILL_FILE) for s in siblings if s.is_directory)
        is_page = file and file.fact(_opens_with_title)
        if file and is_page and (file.fact(_is_index) or any(map(self._scan.exists, skills))):
            return None
        if not file:
            return None
        only = f"{self._layout.agent} reads a skill only as"
        for name in (stem, stem.replace("_", "-"), stem.replace("-", "_")):
            if self._scan.exists(os.path.join(directory, name, SKILL_FILE)):
                advice = "Merge this file into that one, or remove it."
                reason = f"{only} `{name}/{SKILL_FILE}`, which exists. {advice}"
                return Found(path, (stem,), file, reason)
        proper = os.path.join(directory, stem, SKILL_FILE)
        return Found(path, (stem,), file, f"{only} `{stem}/{SKILL_FILE}`. Move it there.", proper)

    def _proper_path(self, path: str, folders: tuple[str, ...], stem: str) -> str | None:
        directory = os.path.dirname(path)
        if self._finds_skills:
            proper = os.path.join(directory, SKILL_FILE)
        else:
            for _ in folders[self._layout.depths.stop - 1 :]:
                directory = os.path.dirname(directory)
            proper = os.path.join(directory, stem.lstrip(".") + self._layout.ending)
        return proper if proper != path else None

    def _wrong_depth(self) -> str:
        agent, depths = self._layout.agent, self._layout.depths
        if not self._finds_skills:
            return f"{agent} does not read subfolders. Move the file out of the subfolder."
        if depths.stop == 2:
            return f"{agent} reads skills exactly one folder down, as `<name>/SKILL.md`. Move it."
        return f"{agent} reads skills at most {depths.stop - 1} folders down. Move it up."
