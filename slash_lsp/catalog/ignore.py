"""Ignore files, applied as the hosts' scanners apply them."""

import os
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.globs import expand_braces, ignore_spec, is_too_large
from slash_lsp.catalog.files import TOO_LARGE_FILE, SourceFile
from slash_lsp.catalog.git import common_directory, excludes_files, ignores_case
from slash_lsp.catalog.scan import Scan, as_prefix, is_within, lineage

# pathspec also matches everything below a matching directory. With this mark at the end of
# both pattern and path, only the entry itself can match.
_END = "\x01"
_BRACES = r"(?<!\\)\{([^{}]*)\}"
# Git knows these inside a class, as in `[[:digit:]]`. pathspec and the hosts' scanners do not.
_NAMED_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:blank:]": " \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t\n\r",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}


class _Rule(NamedTuple):
    number: int
    line: str
    glob: str
    head: str
    tail: str
    needle: str
    """A matching name starts with, ends with and holds these, so few globs need compiling."""
    is_simple: bool
    """Whether it is a name with at most one `*`, which its head and tail settle."""
    start: str
    """A matching path starts with this."""

    def matches(self, name: str, path: str) -> bool:
        if not (name.endswith(self.tail) and name.startswith(self.head) and self.needle in name):
            return False
        if not path.startswith(self.start):
            return False
        if self.is_simple:
            return len(name) >= len(self.glob) - 1 if "*" in self.glob else name == self.glob
        escape = "\\" if self.glob.startswith(("!", "#")) else ""
        spec = ignore_spec((escape + re.sub(r"\*+$", "*", self.glob) + _END,))
        return bool(spec and spec.match_file(f"/{path}{_END}"))


class _Rules:
    """One file's rules, indexed by the last two characters of the names that they can match."""

    def __init__(self, rules: Iterable[_Rule]) -> None:
        self.all = tuple(rules)
        self._by_ending: dict[str, list[_Rule]] = {}
        for rule in self.all:
            self._by_ending.setdefault(rule.tail[-2:], []).append(rule)

    def candidates(self, name: str) -> list[_Rule]:
        """Return the rules that might match a name, last first."""
        groups = map(self._by_ending.get, {name[-2:], name[-1:], ""})
        found = [rule for group in groups if group for rule in group if rule.needle in name]
        return sorted(found, reverse=True)


class _Layer(NamedTuple):
    strength: int
    path: str
    base: str
    rules: _Rules


class Verdict(NamedTuple):
    is_ignored: bool
    line: str
    path: str


class IgnoreRules(NamedTuple):
    """The ignore files that apply to one directory, strongest first."""

    scan: Scan
    directory: str
    """Its real location."""
    uses_gitignore: bool
    layers: tuple[_Layer, ...] = ()

    @classmethod
    def around(cls, scan: Scan, directory: str, *, needs_repository: bool) -> "IgnoreRules":
        real = os.path.realpath(directory)
        top = repository = scan.repository_root(real)
        if not repository and not needs_repository:
            starts = (os.path.realpath(scan.cwd), os.path.realpath(scan.home))
            top = max((start for start in starts if is_within(real, start)), key=len, default=real)
        layers = []
        for above in lineage(real):
            if not scan.is_excluded(above):
                layers += _layer(scan, 0, above, ".ignore")
            if top and is_within(above, top):
                layers += _layer(scan, 1, above, ".gitignore")
        layers += _repository_layers(scan, repository) if repository else ()
        return cls(scan, real, top is not None, _by_strength(layers))

    @classmethod
    def sparing(cls, scan: Scan, directory: str) -> "IgnoreRules":
        """As `around`, for a scanner that was asked for this directory and so never hides it.

        Files above it count only within a repository, and without the lines that cover it.
        """
        real = os.path.realpath(directory)
        repository = scan.repository_root(real)
        layers = []
        for above in (place for place in lineage(real) if is_within(place, repository or real)):
            layers += _layer(scan, 0, above, ".ignore") + _layer(scan, 1, above, ".gitignore")
        layers += _repository_layers(scan, repository) if repository else ()
        spared = [_without_covering_lines(layer, real) for layer in layers]
        return cls(scan, real, uses_gitignore=True, layers=_by_strength(spared))

    def below(self, name: str, present: Collection[str]) -> "IgnoreRules":
        """Return the rules for a subdirectory, given the names in it."""
        directory = as_prefix(self.directory) + name
        uses_gitignore = self.uses_gitignore or ".git" in present
        layers = _layer(self.scan, 0, directory, ".ignore") if ".ignore" in present else []
        if uses_gitignore and ".gitignore" in present:
            layers += _layer(self.scan, 1, directory, ".gitignore")
        ordered = _by_strength([*layers, *self.layers]) if layers else self.layers
        return IgnoreRules(self.scan, directory, uses_gitignore, ordered)

    def verdict(self, name: str, *, is_directory: bool) -> Verdict | None:
        """Return the ignore line that decides one entry of this directory, if any matches."""
        for layer in self.layers:
            if not (candidates := layer.rules.candidates(name)):
                continue
            path = (self.directory + os.sep + name)[len(layer.base) :].replace(os.sep, "/")
            for rule in candidates:
                if rule.matches(name, path) and (is_directory or not rule.line.endswith("/")):
                    return Verdict(not rule.line.startswith("!"), rule.line, layer.path)
        return None


def _repository_layers(scan: Scan, repository: str) -> list[_Layer]:
    exclude = _layer(scan, 2, repository, os.path.join(".git", "info", "exclude"))
    return exclude + _layer(scan, 3, repository, _global_ignore_file(scan))


def ignoring_line(scan: Scan, root: str, path: str, own_file: str | None = None) -> Verdict | None:
    """Return the line that ignores a file below `root`, wherever git would look for one.

    A host with an ignore file of its own reads only that and a repository's files in `root`.
    """
    layers = _layer(scan, 0, root, own_file) if own_file else []
    repository = scan.repository_root(root)
    uses_git = not own_file or repository is not None
    if own_file and repository:
        layers += _layer(scan, 2, root, os.path.join(".git", "info", "exclude"))
    directory = top = root if own_file else repository or root
    parts = os.path.relpath(path, top).split(os.sep)
    folds = bool(not own_file and repository and ignores_case(scan, repository))
    for depth, name in enumerate(parts, 1):
        if not own_file and (directory == top or scan.exists(os.path.join(directory, ".git"))):
            exclude = os.path.join(common_directory(scan, directory), "info", "exclude")
            layers = _layer(scan, 2, directory, exclude) + layers
            for personal in excludes_files(scan, directory):
                layers += _layer(scan, 3, directory, personal)
        if uses_git:
            layers = _layer(scan, 1, directory, ".gitignore") + layers
        as_git = (layer._replace(rules=_as_git(layer.rules, folds=folds)) for layer in layers)
        read = layers if own_file else list(as_git)
        rules = IgnoreRules(scan, _folded(directory, folds=folds), uses_git, _by_strength(read))
        verdict = rules.verdict(_folded(name, folds=folds), is_directory=depth < len(parts))
        if verdict and verdict.is_ignored:
            return verdict
        directory = os.path.join(directory, name)
    return None


@lru_cache(maxsize=64)
def _as_git(rules: _Rules, *, folds: bool) -> _Rules:
    def respelled(glob: str) -> str:
        return re.sub(r"\[:\w+:\]", lambda name: _NAMED_CLASSES.get(name[0], name[0]), glob)

    return _Rules(
        _rule(r.number, r.line, _folded(respelled(r.glob), folds=folds)) for r in rules.all
    )


def _folded(text: str, *, folds: bool) -> str:
    """Return the text with its ASCII letters, the only ones that git folds, in lower case."""
    return re.sub("[A-Z]+", lambda letters: letters[0].lower(), text) if folds else text


def _without_covering_lines(layer: _Layer, directory: str) -> _Layer:
    """Drop the lines that ignore a directory, or one between it and the layer's own."""
    between = [
        (os.path.basename(place), place[len(layer.base) :].replace(os.sep, "/"))
        for place in lineage(directory)
        if place.startswith(layer.base)
    ]
    kept = (
        rule
        for rule in layer.rules.all
        if rule.line.startswith("!") or not any(rule.matches(*place) for place in between)
    )
    return layer._replace(rules=_Rules(kept))


def _by_strength(nearest_first: list[_Layer]) -> tuple[_Layer, ...]:
    return tuple(sorted(nearest_first, key=lambda layer: layer.strength))


def report_if_too_large(scan: Scan, path: str, file: SourceFile | None) -> None:
    if file and file.fault is TOO_LARGE_FILE:
        message = f"{TOO_LARGE_FILE.message} Until then, what it ignores is shown as loaded."
        scan.report_limit(path, message)
    elif file:
        scan.report_large_globs(path, file.derived("large globs", lambda: _large_globs(file.text)))


def _large_globs(text: str) -> list[str]:
    return [line for line in text.splitlines() if is_too_large(line) and line[0] != "#"]


def _layer(scan: Scan, strength: int, base: str, name: str) -> list[_Layer]:
    path = os.path.join(base, name)
    file = scan.read(path)
    report_if_too_large(scan, path, file)
    if not file or not (rules := _parse(file.text)).all:
        return []
    return [_Layer(strength, path, as_prefix(base), rules)]


@lru_cache(maxsize=64)
def _parse(text: str) -> _Rules:
    rules: list[_Rule] = []
    for raw in text.split("\n"):
        line = raw.removesuffix("\r")
        line = line if line.endswith("\\ ") else line.rstrip()
        glob = line.removeprefix("!").removesuffix("/")
        if not 0 < len(glob) <= limits.GLOB_LENGTH or line.startswith("#") or glob.endswith("\\"):
            continue
        for variant in expand_braces(glob, _BRACES) if "{" in glob else (glob,):
            rules.append(_rule(len(rules), line, variant))
    return _Rules(rules)


def _rule(number: int, line: str, glob: str) -> _Rule:
    glob += "/*" if glob.endswith("/**") else ""
    literals = re.split(r"[][*?\\\s]", last := glob.rpartition("/")[2])
    # Only the text around a class is certain, and a `]` may be the end of one that starts earlier.
    has_class = "]" in last
    head = "" if has_class else literals[0]
    needle = max(literals, key=len)
    if has_class:
        before = re.split(r"[*?\\\s]", glob.partition("[")[0].rpartition("/")[2])
        needle = max(before, key=len) if "[" not in glob.rpartition("/")[0] else ""
    is_simple = bool(re.fullmatch(r"(?=.)[\w.@+-]*+\*?[\w.@+-]*+", glob))
    start = re.split(r"[^\w.@+-]", glob.removeprefix("/"))[0] if "/" in glob.strip("/") else ""
    return _Rule(number, line, glob, head, literals[-1], needle, is_simple, start)


def _global_ignore_file(scan: Scan) -> str:
    configuration = scan.directory_from("XDG_CONFIG_HOME", os.path.join(scan.home, ".config"))
    for path in (
        os.path.join(scan.home, ".gitconfig"),
        os.path.join(configuration, "git", "config"),
    ):
        file = scan.read(path)
        setting = file and re.search(
            r'(?im)^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"\r\n\0]+)', file.text
        )
        if setting:
            return scan.configured_path(setting[1].strip())
    return os.path.join(configuration, "git", "ignore")
