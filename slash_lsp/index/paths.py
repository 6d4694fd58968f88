"""The paths that a text names, and where each leads. Rules, links and rename all ask here."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple
from urllib.parse import unquote

from slash_lsp.base import limits
from slash_lsp.base.text import Span
from slash_lsp.catalog.files import as_on_disk, file_key
from slash_lsp.catalog.scan import as_prefix, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.formats.markdown import parse_markdown
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView

Root = Literal["relative", "skill", "package", "bundle", "project", "home", "unknown"]
"""A bundle is a skill or else its package, for a root that the model is left to guess."""

_LONGEST = 300
MOST_PATHS = 10 * limits.EXAMINED
# Apart, since a pattern that starts with one literal is searched far faster.
_FILE_IN_FOLDER, _MARKDOWN = re.compile(r"/[\w.@+-]{1,100}\.[A-Za-z]"), re.compile(r"\.md\b")
FILES = (_FILE_IN_FOLDER.pattern, _MARKDOWN.pattern)
"""The signs of a word that names a file in a folder, or Markdown."""
_WORD = re.compile(r"[\w.@+/-]*+")
# Korean, Thai and others put no space after a file's ending.
_PARTICLE = r"(\.[A-Za-z][0-9A-Za-z]*+)[^\0-\x7f][^/.]*+\.*\Z"
_NOT_A_PATH = r"[\w+.-]*+:|[/#]"
_DESTINATION = rf"\s*+(?!{_NOT_A_PATH})([^\s)#]{{0,300}}+)"
_AFTER_A_LABEL = re.compile(r"\][(:]")
_MAY_LINK = re.compile(rf"\]\({_DESTINATION}")
_MAY_DEFINE = re.compile(rf"\n[ \t>]*+\[[^\[\]\n]++\]:(?={_DESTINATION})")
_MAY_LINK_IN_HTML = re.compile(r"""=(?:(?<=href=)|(?<=src=))["'](?!https?:|[#/])""")
_URL = re.compile(r"://[^\s\"'<>()]*\Z")
_LINK = rf"(?!{_NOT_A_PATH})[^#?]++"
_START = re.compile(
    r"(?:\$\{?(\w++)(?::?-[^}\s]*+)?\}?|\{\{?(\w++)\}\}?|<([\w-]++)>|%(\w++)%|(~))\\?[\"']?\Z"
)
_ROOTS: dict[str, Root] = {
    r"~|HOME|USERPROFILE": "home",
    r"\w*PROJECT_DIR|workspace(?:Folder|Path)": "project",
    r"\w*PLUGIN_ROOT|extensionPath": "package",
    r"\w*SKILL_DIR": "skill",
    r"SKILL_ROOT|baseDir|skill[-_](?:dir|directory|root)": "bundle",
}


class WrittenPath(NamedTuple):
    span: Span
    """The path alone: after any variable and its slash, and before any fragment."""
    path: str
    """Its text, with a link's escapes undone."""
    form: Literal["link", "attachment", "word"]
    """An attachment is `#file:path`. A word stands anywhere else, in prose or code."""
    root: Root = "relative"
    """What it counts from."""
    lead: str = ""
    """How its root is written, such as `~/`."""

    @property
    def whole(self) -> Span:
        return Span(self.span.start - len(self.lead), self.span.end)

    def spell(self, path: str) -> str:
        """Return another path as it must be written in this one's place."""
        if self.form != "link":
            return path
        return re.sub(r"[ ()#?%]", lambda special: f"%{ord(special[0]):X}", path)


class Folders(NamedTuple):
    """The folders that the paths in one file may count from."""

    own: str
    skill: str | None
    package: str | None
    project: str
    home: str

    def bases(self, written: WrittenPath) -> list[str]:
        """Return those for one path, likeliest first; none if its root is unknown."""
        by_root = {
            "relative": (self.own, self.skill, self.package, self.project),
            "skill": (self.skill,),
            "package": (self.package,),
            "bundle": (self.skill, self.package),
            "project": (self.project,),
            "home": (self.home,),
        }
        return list(dict.fromkeys(filter(None, by_root.get(written.root, ()))))


class Target(NamedTuple):
    base: str
    """The folder that the path turned out to count from."""
    path: str


def folders_of(view: HostView, path: str, disk: Disk) -> Folders:
    environment, own = view.environment, os.path.dirname(path)
    packages = view.catalog.derived(
        "package folders", lambda: {*view.catalog.packages, *map(file_key, view.catalog.packages)}
    )
    package = next(filter(packages.__contains__, lineage(own)), None) if packages else None
    skill = None
    for folder in lineage(own):
        file = as_prefix(folder) + SKILL_FILE
        skill = folder if file == path or disk.exists(file) else None
        if skill or folder in (package, environment.cwd):
            break
    return Folders(own, skill, package, environment.cwd, environment.home)


def written_paths(
    text: str,
    signs: Sequence[str] = FILES,
    is_sound: Callable[[str], bool] = lambda destination: False,
) -> list[WrittenPath]:
    """Find a text's links, and its words in which one of the patterns `signs` matches, in order.

    Parsing is most of the work. It is skipped if all that may be links are sound: they are words.
    """
    may_link = not all(map(is_sound, _destinations(text))) or _may_link_in_html(text)
    links = list(_links(text)) if may_link else []
    linked = {at for link in links for at in range(*link.whole)}
    words = (word for word in _words(text, signs) if word.span.start not in linked)
    return sorted([*links, *islice(words, MOST_PATHS)])


def may_name_paths(text: str) -> bool:
    """Whether `written_paths` could find any. This parses nothing."""
    return bool(
        ("/" in text and _FILE_IN_FOLDER.search(text))
        or _MARKDOWN.search(text)
        or _destinations(text)
        or _may_link_in_html(text)
    )


def _may_link_in_html(text: str) -> bool:
    return "=" in text and bool(_MAY_LINK_IN_HTML.search(text))


def _destinations(text: str) -> list[str]:
    """Return the start of whatever may be a link's path."""
    if (start := text.find("]")) < 0:
        return []
    signs = _AFTER_A_LABEL.findall(text, start, text.rfind("]") + 2)
    defined = _MAY_DEFINE.findall(f"\n{text}") if "]:" in signs else []
    return _MAY_LINK.findall(text, start) + defined if "](" in signs else defined


def locate(written: WrittenPath, folders: Folders, disk: Disk) -> Target | None:
    """Return the file or folder that a path leads to, in exactly its letter case."""
    for base in folders.bases(written):
        if target := find_from(base, written.path, disk):
            return target
    return None


def find_from(base: str, path: str, disk: Disk) -> Target | None:
    place = disk.ask(_spelled_so, as_prefix(as_on_disk(base)) + path)
    # `..` from a linked folder leads beside the link in a text, and beside its target in a shell.
    if not place and ".." in path:
        place = disk.ask(_spelled_so, as_prefix(disk.ask(file_key, base)) + path)
    return Target(base, place) if place else None


def _spelled_so(path: str) -> str | None:
    """Return a path without its `..`, if it then exists in that letter case."""
    path = os.path.normpath(path)
    return path if os.path.exists(path) and as_on_disk(path) == path else None


def _links(text: str) -> Iterator[WrittenPath]:
    for link in islice(parse_markdown(text).links, MOST_PATHS):
        match = re.match(_LINK, link.span.of(text))
        if not match or len(match[0]) > _LONGEST:
            continue
        head, slash, _ = match[0].partition("/")
        start = _START.match(head) if slash else None
        lead = head + slash if start else ""
        span = Span(link.span.start + len(lead), link.span.start + match.end())
        path = unquote(re.sub(r"\\([_()\[\] ])", r"\1", span.of(text)))
        yield WrittenPath(span, path, "link", _root(start) if start else "relative", lead)


def _words(text: str, signs: Sequence[str]) -> Iterator[WrittenPath]:
    end = 0
    for at, stop in sorted(found.span() for sign in signs for found in re.finditer(sign, text)):
        if at < end:
            continue
        start = at - _word_length(text[max(end, at - _LONGEST) : at][::-1], 0)
        end = max(stop, at + _word_length(text, at))
        word = text[start:end]
        is_in_url = text[start - 1 : start] == "=" and _URL.search(text, start - _LONGEST, start)
        if is_in_url or word.startswith("//") or len(word) > _LONGEST:
            continue
        if text[end : end + 1] in ("<", "{", "*", "$", "[") and _goes_on(text, word, end):
            word = word[: word.rfind("/") + 1]
        if not word.isascii():
            word = re.sub(_PARTICLE, r"\1", word)
        if path := _word(text, start, word if word.endswith("/..") else word.rstrip(".")):
            yield path


def _word_length(text: str, start: int) -> int:
    match = _WORD.match(text, start)
    return match.end() - start if match else 0


def _goes_on(text: str, word: str, end: int) -> bool:
    """Whether a placeholder or wildcard continues a word, where it might be emphasis or a tag."""
    return text[end] in "{$" or word[-1] in "/-_." or bool(re.match(r"\*\.\w", text[end : end + 3]))


def _word(text: str, start: int, word: str) -> WrittenPath | None:
    before = text[max(0, start - 80) : start]
    head, slash, rest = word.partition("/")
    # A variable's name may be the word's own first part, as in `$HOME/x`.
    if slash and (not head or before.endswith("$")):
        variable = _START.search(before + head)
        lead = (variable[0] if variable else head) + slash
        span = Span(start + len(head) + 1, start + len(word))
        root = _root(variable) if variable else "unknown"
        root = "project" if before.endswith(("Read(", "Edit(", "Write(")) else root
        return WrittenPath(span, rest, "word", root, lead) if rest else None
    if word.startswith("@"):
        start, word = start + 1, word[1:]
    span = Span(start, start + len(word))
    if before.endswith("#file:"):
        return WrittenPath(span, word, "attachment") if word else None
    is_tail = before.endswith(("}", ">", "]", "*", "\\", "%", ":")) and (
        word[:1] in "-_." or before[-1] in "}]\\%:"
    )
    return WrittenPath(span, word, "word", "unknown" if is_tail else "relative") if word else None


def names_package(variable: str) -> bool:
    return _root_named(variable) == "package"


def _root(start: re.Match[str]) -> Root:
    return _root_named(start[start.lastindex or 0])


def _root_named(name: str) -> Root:
    return next((root for names, root in _ROOTS.items() if re.fullmatch(names, name)), "unknown")
