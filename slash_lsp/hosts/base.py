"""What slash-lsp needs to know about a coding agent."""

import importlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister
from slash_lsp.catalog.walk import Layout
from slash_lsp.pipeline.routing import Route
from slash_lsp.prompts.inclusions import AttachmentSyntax
from slash_lsp.prompts.writer import Writer


class Folder(NamedTuple):
    """A folder that a host reads in a project, such as `.claude/commands`."""

    root: str
    name: str
    kind: Kind
    layout: Layout
    lookalikes: tuple[str, ...] = ()
    """Other names that people give it by mistake."""
    scripts: tuple[str, ...] = ()
    """Globs for its files, if they are scripts, which are found by imports and not by a walk."""
    marks_project: bool = True
    """Whether its root shows where a project starts. `.github` has other uses, so does not."""
    separator: str | None = None
    """What joins its subfolders in a name, if they are part of it."""

    @property
    def file_globs(self) -> tuple[str, ...]:
        return self.scripts or (re.sub(r"^\.", "*.", self.layout.ending),)

    def sources(self, root_directory: str, origin: Origin) -> Iterator[Source]:
        """Return this folder and its lookalikes under a root, wherever that lies."""
        origin = origin._replace(kind=self.kind, directory=os.path.join(root_directory, self.name))
        yield Source(origin, self.layout)
        for name in self.lookalikes:
            lookalike = os.path.join(root_directory, *name.split("/"))
            yield Source(origin, self.layout, lookalike=lookalike)


class FilePatterns(NamedTuple):
    """A host's files. Discovery, document ownership and the editor plugins all read this."""

    folders: tuple[Folder, ...]
    """The host's own come first."""
    definitions: tuple[str, ...] = ()
    """Names of other files that define commands."""
    prompt_files: tuple[str, ...] = ()
    """Globs for the file that the agent opens in `$EDITOR`."""
    signs: tuple[str, ...] = ()
    """Its own folders and files, with `/` between names. Each shows that it is in use."""
    weak_signs: tuple[str, ...] = ()
    """Paths that point to it only where no agent has a folder of its own."""
    manifests: tuple[str, ...] = ()
    """Paths, within a package, of the files that make it one of this host's. Marketplaces first."""
    manifest_marks: Mapping[str, str] = {}
    """For a manifest whose name has other uses, a pattern that its text must hold."""
    package_files: Mapping[str, Mapping[int, str]] = {}
    """A package's other JSON files by path, each with the keys that it takes at each depth."""
    foreign_manifests: tuple[str, ...] = ()
    """Those of other hosts' packages that it can install too."""
    home_signs: tuple[str, ...] = ()
    """Its own folders in home, besides `signs`. One may start with a `$VARIABLE`."""

    @property
    def roots(self) -> tuple[str, ...]:
        """The names of the folders that mark a project."""
        return tuple(dict.fromkeys(folder.root for folder in self.folders if folder.marks_project))

    @property
    def folder_paths(self) -> set[str]:
        return {f"{folder.root}/{folder.name}" for folder in self.folders}

    @property
    def inner_marks(self) -> tuple[tuple[str, str], ...]:
        """The root and name of each folder that marks a project although its root does not."""
        return tuple((one.root, one.name) for one in self.folders if not one.marks_project)

    def globs(self) -> list[str]:
        """Return a glob for each kind of file that defines commands, at any depth."""
        in_folders = (
            f"**/{folder.root}/{folder.name}/**/{name}"
            for folder in self.folders
            for name in folder.file_globs
        )
        in_packages = (
            f"**/{folder.name}/**/{name}"
            for folder in self.folders
            if set(self.manifests) - set(self.manifest_marks)
            for name in folder.file_globs
        )
        # An editor must not start the server for every `package.json`.
        manifests = (name for name in self.manifests if name not in self.manifest_marks)
        named = (f"**/{name}" for name in (*self.definitions, *manifests, *self.package_files))
        return list(dict.fromkeys((*in_folders, *in_packages, *named)))


class Release(NamedTuple):
    """The release of an agent that its host models."""

    program: str
    version: str


class MessageSyntax(NamedTuple):
    """What `@` means in a message that a person writes."""

    paths: AttachmentSyntax
    attaches: bool = True
    """Whether the file is sent. If not, the model gets only its path."""
    searches: bool = False
    """Whether a path that does not exist is looked for elsewhere in the project."""
    most_bytes: int | None = None
    """The size of the largest text file that is attached whole."""
    denial: Callable[[Scan, str], tuple[str, str] | None] = lambda scan, path: None
    """The rule that forbids reading a file, and the settings file that holds it."""
    subagent_prefix: str | None = None
    """What stands before a subagent's name, if a message can name one."""
    is_addressable: Callable[[Part], bool] = lambda part: True


class Host(NamedTuple):
    name: str
    agent: str
    """The agent's name in messages."""
    patterns: FilePatterns
    discovery: Callable[[Scan], Discovery]
    route: Route
    new_file: tuple[str, str] = (".md", "---\ndescription: Say what it does\n---\n$ARGUMENTS\n")
    """The ending and first text of a new command."""
    writer: Callable[[Kind], Writer] = lambda kind: Writer()
    """How `convert` writes a command or a skill for it."""
    release: Release | None = None
    restrictions: Callable[[Scan, Entry], Mapping[str, str]] = lambda scan, entry: {}
    """Each setting that restricts a loaded command by its name, with the file that holds it."""
    reads_others: bool = False
    """Whether it runs other agents' commands too, so that its rules come first where it is used."""
    is_in_use_from_home: bool = False
    """Whether its folder in home counts even in a project that shows another agent."""
    is_vscode_chat: bool = False
    """Whether it is VS Code's Chat itself, whose input offers and runs its commands unaided."""
    if_subagent_unknown: str | None = None
    """What it does when `subagent_type` names no subagent, where that has been recorded."""
    messages: MessageSyntax | None = None
    lister: Callable[[Scan | None], Lister] | None = None
    """Makes a lister from the agent's settings, or with no scan for a clean install."""
    why_dropped: Callable[[Definition], str | None] = lambda definition: None
    """Why it leaves out a part of another agent's package, if it is known to."""

    def origin(self, folder: Folder, level: str, directory: str | None = None) -> Origin:
        """Return the origin of the commands in one of its own folders."""
        source = f"via {self.agent} {level.title()}"
        return Origin(folder.kind, self.name, level, source, directory, separator=folder.separator)


def lazy(module: str, name: str) -> Callable[..., Any]:
    """Return a function or class of a host's module, which is imported when it is first called."""
    return lambda *args: getattr(importlib.import_module(module), name)(*args)
