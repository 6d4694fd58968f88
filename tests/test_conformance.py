"""Each host against its cases in conformance/. CONTRIBUTING.md describes their format."""

import os
import re
import sys
from pathlib import Path

import pytest

from slash_lsp.hosts import host_names
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.pipeline.run import expand
from slash_lsp.project import queries
from tests.cases import FOLDER, predict_context, predict_listing, read_cases, replace_text, stage

CASES = [
    pytest.param(path.stem, case, id=f"{path.parent.name}:{path.stem}:{case['id']}")
    for path in sorted(FOLDER.rglob("*.jsonl"))
    if path.parent.name != "auto"
    for case in read_cases(path)
]


def test_every_host_has_cases():
    assert {case.values[0] for case in CASES} == set(host_names())


def rows(commands, fields):
    # The host can cut a description inside a surrogate pair; slash-lsp drops the half.
    return sorted(
        [re.sub("[\ud800-\udfff]", "", row[field]) for field in fields] for row in commands
    )


def as_recorded(box, text):
    """Spell the paths in a text as on Linux, where the cases were recorded."""
    if os.sep == "/" or not text:
        return text
    root = re.escape(str(box.root)).replace("\\\\", r"\\+")  # A JSON string doubles them.
    path = rf'(?<="){root}[^"\n]*|{root}\S*'
    return re.sub(path, lambda found: re.sub(r"\\+", "/", found[0]), text)


def skip_if_particular_to_linux(box, names):
    if len({name.casefold() for name in names}) < len(names) and box.path("/HOME").exists():
        pytest.skip("This file system cannot hold names that differ only in letter case")


def stage_here(box, host, case):
    """Stage a case with VS Code's folder, and the keys of pi's trust file, as on this system."""
    folder = {"win32": "AppData/Roaming", "darwin": "Library/Application Support"}.get(sys.platform)
    case = stage(box, host, replace_text(case, "/.config/Code/", f"/{folder or '.config'}/Code/"))
    for name in case["files"] if os.sep != "/" else ():
        if name.endswith("/trust.json"):
            box.write({f"/{name}": case["files"][name].replace("/", "\\\\")})
    return case


@pytest.mark.parametrize(("host", "case"), CASES)
def test_case(box, host, case):
    case = stage_here(box, host, case)
    skip_if_particular_to_linux(box, case["files"])
    view = box.view(is_installed=case.get("installed", False))

    if "commands" in case:
        listed = [
            {**command, "path": Path(command["path"]).relative_to(box.root).as_posix()}
            for command in queries.listing([view], include_inactive=True)["commands"]
            if command["kind"] in ("file", "template")
        ]
        for key, status, fields in (
            ("commands", "active", ("name", "path", "source", "description")),
            ("shadowed", "shadowed", ("name", "path")),
        ):
            found = [command for command in listed if command["status"] == status]
            assert rows(found, fields) == rows(case[key], fields)

    if "listing" in case:
        listing = predict_listing(view, case["listing"])
        assert sorted(listing) == sorted(case["listing"])
        described = {name: text for name, text in case["listing"].items() if text is not None}
        assert {name: listing[name] for name in described} == described

    if "context" in case:
        context = predict_context(view, case["context"])
        assert context | {"text": as_recorded(box, context["text"])} == case["context"]

    if "subagents" in case:
        loaded = (part for part in view.catalog.parts if part.path and part.status == "active")
        assert sorted(part.name for part in loaded) == case["subagents"]

    for name, codes in case.get("findings", {}).items():
        problems = box.problems(f"/{name}")
        assert {p.code for p in problems if p.severity in ("error", "warning")} == set(codes)

    for wanted in case["expansions"]:
        result = expand(view.router, ExpandRequest(wanted["input"], interactive=False))
        if wanted.get("error"):
            assert result.outcome == "error", wanted
        elif wanted.get("unknown"):
            assert result.outcome == "passthrough", wanted
        else:
            assert as_recorded(box, result.text) == wanted["output"], (wanted, result.error)
