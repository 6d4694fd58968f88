"""A file of accepted findings. It holds no line numbers, so it survives edits elsewhere."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, line_around
from slash_lsp.catalog.config_files import read_config, tables
from slash_lsp.catalog.scan import Scan

_VERSION = 1


class BaselineKey(NamedTuple):
    """What identifies a problem from one run to the next."""

    path: str
    code: str
    fingerprint: str


_ABOUT_A_FILE = ("shadowed", "shadows", "not-loaded", "stray-file", "listing-budget")


def identify(path: str, text: str, problem: Problem) -> BaselineKey:
    """Identify a problem by the text it marks and the words on its line."""
    from hashlib import sha256

    start, end = problem.span
    line = line_around(text, start)
    # A problem with the file as a whole is shown on its first line, whatever that says.
    is_about_file = problem.code in _ABOUT_A_FILE
    marked = (
        text[max(line.start, start - 200) : min(line.end, start + 200)],
        text[start:end][:200],
    )
    words = "" if is_about_file else " ".join(" ".join(marked).split())
    return BaselineKey(
        path, problem.code, sha256(words.encode("utf-8", "replace")).hexdigest()[:16]
    )


def read_baseline(scan: Scan, path: str) -> Counter[BaselineKey] | None:
    """Return how often each finding is accepted; None, and a reported problem, if invalid."""
    accepted = accepted_in(read_config(scan, path, effect="No finding is accepted."))
    if accepted is not None:
        return accepted
    if path not in scan.problems:
        state = f"is not in format version {_VERSION}" if scan.exists(path) else "does not exist"
        message = (
            f"This baseline {state}, so no finding is accepted. Write it with `--write-baseline`."
        )
        scan.report(path, Problem("settings", Span(0, 0), message))
    return None


def accepted_in(values: Any) -> Counter[BaselineKey] | None:
    """Return the findings in a parsed file; None if it is no baseline."""
    rows = values.get("findings") if isinstance(values, dict) else None
    if not isinstance(rows, list) or values.get("version") != _VERSION or rows != tables(rows):
        return None
    kinds = dict.fromkeys(BaselineKey._fields, str) | {"count": int}
    if not all(isinstance(row.get(key), kind) for row in rows for key, kind in kinds.items()):
        return None
    return Counter(
        {BaselineKey(*(row[k] for k in BaselineKey._fields)): row["count"] for row in rows}
    )


def format_baseline(findings: Iterable[BaselineKey]) -> str:
    """Return a baseline's text: sorted, with one finding a line, so that it merges well."""
    counts = sorted(Counter(findings).items())
    rows = (json.dumps(finding._asdict() | {"count": count}) for finding, count in counts)
    listed = ",".join(f"\n    {row}" for row in rows)
    return f'{{\n  "version": {_VERSION},\n  "findings": [{listed}\n  ]\n}}\n'
