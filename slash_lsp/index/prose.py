"""What the words around a `/name` say about it: a call, a route or a path."""

import os
import re
from typing import NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.project.disk import Disk

_LOOK_AROUND = 200
_METHOD = r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b"
_CALL_WORDS = (
    r"(?i)\b(?:run|use|try|invoke|execute|type|call|via|with|then|using|running)[: *]*+[`\"]?\Z"
)
_PATH_WORDS = (
    rf"{_METHOD}|\bcurl\b"
    r"|(?i:\b(?:endpoints?|routes?|urls?|paths?|folders?|director(?:y|ies)|pages?|api)\b)"
    r"|(?i:\b(?:redirect|navigat)\w*)"
)
_ROOT_FOLDERS = frozenset(
    ("bin", "dev", "etc", "home", "lib", "mnt", "opt", "proc", "root", "run", "srv", "sys", "tmp")
) | {"usr", "var", "Users", "Applications", "Library", "Volumes"}
_PROSE_LANGUAGES = (None, "", "bash", "sh", "text", "markdown")


class Surroundings(NamedTuple):
    is_call: bool
    """A word such as "run" precedes it."""
    is_listed: bool
    """It starts its line, a list item or a table's row."""
    stands_out: bool
    """It is listed, emphasised, or at the start of a code span."""
    calls_it_a_command: bool
    is_route: bool
    """An HTTP method or an attribute precedes it."""
    names_paths: bool
    """Its line speaks of routes or folders."""
    is_in_program: bool


def surroundings(text: str, code: CodeRegions, span: Span) -> Surroundings:
    before = text[max(0, span.start - _LOOK_AROUND) : span.start].rpartition("\n")[2]
    after = text[span.end : span.end + _LOOK_AROUND].partition("\n")[0]
    is_listed = bool(re.fullmatch(r"[\s>*|\d.`\ufeff-]*", before))
    region = code.at(span.start)
    return Surroundings(
        is_call=says_to_run(before),
        is_listed=is_listed,
        stands_out=is_listed or before.endswith(("`", "*")),
        calls_it_a_command=bool(re.match(r"[`*]* (?:slash )?(?:command|skill)\b", after)),
        is_route=bool(re.search(rf"(?:{_METHOD}[\s`*|]*|\w=[\"'])\Z", before)),
        names_paths=bool(re.search(_PATH_WORDS, f"{before} {after}")),
        is_in_program=bool(region and region.language not in _PROSE_LANGUAGES),
    )


def says_to_run(before: str) -> bool:
    """Whether a text ends in a word such as "run"."""
    return bool(re.search(_CALL_WORDS, before))


def names_a_folder(disk: Disk, name: str) -> bool:
    return name in _ROOT_FOLDERS or disk.ask(
        os.path.isdir, os.path.join(disk.environment.cwd, name)
    )


def is_about_routes(text: str) -> bool:
    """Whether a document describes a web API, where any `/name` may be a route."""
    heading = r"(?im)^#{1,6} .{0,80}\b(?:api|endpoints?|routes?)\b"
    return bool(re.search(rf"{_METHOD}[ `*|]{{1,6}}/", text) or re.search(heading, text))
