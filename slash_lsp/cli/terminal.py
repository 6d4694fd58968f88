"""Writing for people. Users' text is made harmless here, so nothing else need remember to."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TextIO

from slash_lsp.base.text import one_line, visible

Piece = str | tuple[str, str]
"""Text, or text and a rich style."""


def write_lines(lines: Iterable[Sequence[Piece]], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if not stream.isatty():
        plain = ["".join([p if isinstance(p, str) else p[0] for p in line]) for line in lines]
        stream.write("".join([_harmless(line).rstrip() + "\n" for line in plain]))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, soft_wrap=True)
    for line in lines:
        pieces = ((piece, "") if isinstance(piece, str) else piece for piece in line)
        console.print(Text.assemble(*((_harmless(text), style) for text, style in pieces)))


def _harmless(text: str) -> str:
    return visible(text).replace("\n", "\\n")


def columns(rows: Sequence[Sequence[tuple[str, str]]]) -> list[list[Piece]]:
    """Rows whose cells, all but the last, are padded to line up."""
    cells = [[(one_line(text), style) for text, style in row] for row in rows]
    widths = [min(40, max(len(text) for text, _ in column)) for column in zip(*cells, strict=True)]
    widths[-1:] = [0] if widths else []
    return [
        [
            (text.ljust(width) + ("  " if width else ""), style)
            for (text, style), width in zip(row, widths, strict=True)
        ]
        for row in cells
    ]


def complain(message: str, label: str = "error") -> None:
    style = "bold red" if label == "error" else "yellow"
    with suppress(BrokenPipeError):  # A reader that leaves, as `head` does, must not stop a fix.
        write_lines([["slash-lsp: ", (f"{label}: ", style), message]], sys.stderr)


def write_json(value: object, *, indent: int | None = 2) -> None:
    sys.stdout.write(json.dumps(value, indent=indent) + "\n")
