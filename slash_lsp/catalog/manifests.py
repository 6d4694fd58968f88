"""Reading a package's JSON manifest, and reporting its faults where they are written."""

import copy
import json
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from slash_lsp.base import limits
from slash_lsp.base.codes import Severity
from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import Edit, Span, first_line
from slash_lsp.catalog.config_files import json_location, table_at
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.formats.json import JsonPath, Located, parse_json

Shape = tuple[Callable[[Any], object], str]
"""A test for a value, and what passes it, in words."""
TEXT: Shape = (lambda value: isinstance(value, str), "a string")
LIST: Shape = (lambda value: isinstance(value, list), "a list")
OBJECT: Shape = (lambda value: isinstance(value, dict), "an object")


def matching(pattern: str, words: str) -> Shape:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value), words


class Manifest:
    """A manifest, or one object in it, such as a marketplace's entry for a plugin."""

    def __init__(
        self,
        scan: Scan,
        path: str,
        effect: str,
        *,
        is_published: bool,
        code: str = "plugin-manifest",
        is_vital: bool = True,
    ) -> None:
        """`effect` says what the host does if the file fails; `is_vital`, if the package does."""
        self.code, self.is_vital = code, is_vital
        self.scan, self.effect, self.is_published = scan, effect, is_published
        self.path = os.path.normpath(path)
        self.keys: JsonPath = ()
        self.values: dict[str, Any] = {}
        self.failure: str | None = None
        """Why the package does not load, if so."""
        file = scan.read(path)
        self.exists = file is not None
        if file and file.fault:
            self._report(Span(0, 0), file.fault.message)
        elif file:
            self._parse(file)

    def _parse(self, file: SourceFile) -> None:
        try:
            values = file.derived("manifest", lambda: parse_json(file.text))
        except InputError as error:
            cause = f"Invalid JSON: {error.message.rstrip('.')}."
            self._report(error.span or first_line(file.text), cause)
            return
        if isinstance(values, dict):
            self.values = values
        else:
            self._report(first_line(file.text), "This must be a JSON object.")

    def part(self, effect: str, *keys: str | int, code: str | None = None) -> "Manifest":
        """Return a nested object, whose faults have an effect of their own."""
        part = copy.copy(self)
        values: Any = self.values
        for key in keys:
            values = values[key]
        part.keys, part.values, part.effect = (*self.keys, *keys), table_at(values), effect
        part.failure, part.code = None, code or self.code
        return part

    def locate(self, *keys: str | int) -> Located:
        return json_location(self.scan, self.path, *self.keys, *keys)

    def fail(self, keys: JsonPath, cause: str, replacement: str | None = None) -> None:
        """Report a fault that stops the package, perhaps with a string that would be right."""
        self._report_at(keys, cause, replacement, stops=True)

    def warn(self, keys: JsonPath, message: str, replacement: str | None = None) -> None:
        """Report a fault that costs only a part. Only the package's author can act on it."""
        if self.is_published:
            self._report_at(keys, message, replacement, stops=False)

    def warn_at_key(self, keys: JsonPath, message: str, replacement: str | None) -> None:
        """As `warn`, where the last key is at fault and not its value."""
        if self.is_published:
            span = self.locate(*keys).key
            self._report(span, message, *_change(span, replacement), stops=False)

    def require(self, shapes: Mapping[str, Shape]) -> None:
        for key in shapes:
            if key not in self.values and not self.failure:
                self.fail((), f"`{key}` is missing.")
        self.allow(shapes)

    def allow(self, shapes: Mapping[str, Shape]) -> None:
        for key, (accepts, expected) in shapes.items():
            if key in self.values and not accepts(self.values[key]):
                self.fail((key,), f"`{key}` must be {expected}.")

    def refuse_byte_order_mark(self) -> None:
        file = self.scan.read(self.path)
        if file and self.scan.has_byte_order_mark(file):
            self._report(Span(0, 0), "The file must not start with a byte order mark.")

    def items(self, key: str) -> list[tuple[JsonPath, Any]]:
        """Return a key's one value, or each in its list, with the keys that lead to it."""
        value = self.values.get(key, [])
        if isinstance(value, list):
            return [((key, index), item) for index, item in enumerate(value)]
        return [((key,), value)]

    def _report_at(
        self, keys: JsonPath, message: str, replacement: str | None, *, stops: bool
    ) -> None:
        located = self.locate(*keys)
        key, span = located.key, located.value
        if "\n" in span.of(self.scan.files[self.scan.key(self.path)].text):
            span = key if key != span else Span(span.start, span.start + 1)
        self._report(span, message, *_change(span, replacement), stops=stops)

    def _report(self, span: Span, message: str, *fixes: Fix, stops: bool = True) -> None:
        if stops:
            self.failure = self.failure or f"{self.path}: {message}"
            message = f"{message} {self.effect}"
        # Someone else's plugin must not fail this project's check.
        is_error = stops and self.is_vital and self.is_published
        severity: Severity = "error" if is_error else "warning"
        if self.is_vital or self.is_published:
            # The first sentence names the fault, which each entry of a list may repeat.
            cause = message.partition(". ")[0]
            problem = Problem(self.code, span, message, severity, fixes, cause=cause)
            self.scan.report(self.path, problem)


def _change(span: Span, replacement: str | None) -> tuple[Fix, ...]:
    if not replacement:
        return ()
    edit = Edit(span, json.dumps(replacement, ensure_ascii=False))
    return (Fix(f"Change to {quoted(replacement, 80)}", (edit,)),)


def first_missing(scan: Scan, directory: str, written: str) -> str:
    """Return a missing path up to its first missing name, which other entries may share."""
    for slash in re.finditer("/", written[: limits.PATH_LENGTH]):
        if not scan.exists(os.path.normpath(os.path.join(directory, written[: slash.start()]))):
            return written[: slash.start()]
    return written


def path_inside(directory: str, relative: str) -> str | None:
    """Return a manifest's path as an absolute one; None if it leaves the directory."""
    path = os.path.normpath(os.path.join(directory, relative))
    return path if is_within(path, directory) else None
