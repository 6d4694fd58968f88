"""Each host against its cases in conformance/. CONTRIBUTING.md describes their format."""

import json
import os
import re
from pathlib import Path

import pytest

from slash_lsp.hosts import host_names
from slash_lsp.pipeline.records import ExpandRequest
from slash_lsp.pipeline.run import expand
from slash_lsp.project import queries

CASES = [
    pytest.param(path.stem, line, id=f"{path.parent.name}:{path.stem}:{json.loads(line)['id']}")
    for path in sorted((Path(__file__).parent / "conformance").rglob("*.jsonl"))
    for line in path.read_text("utf-8").split("\n")
    if line
]


def test_every_host_has_cases():
    assert {case.values[0] for case in CASES} == set(host_names())


def rows(commands, fields):
    # The host can cut a description inside a surrogate pair; slash-lsp drops the half.
    return sorted(
        [re.sub("[\ud800-\udfff]", "", row[field]) for field in fields] for row in commands
    )


@pytest.mark.parametrize(("host", "line"), CASES)
def test_case(box, host, line):
    case = json.loads(line.replace("{ROOT}", str(box.root)))
    box.write({"/" + name: content for name, content in case["files"].items()})
    if case.get("git"):
        box.write({".git/HEAD": "ref: refs/heads/main\n"})
    box.host, box.environment = host, case.get("env", {})
    box.project = box.root / case.get("cwd", "project")
    box.project.mkdir(parents=True, exist_ok=True)
    view = box.view(is_installed=case.get("installed", False))

    if "commands" in case:
        listed = [
            {**command, "path": os.path.relpath(command["path"], box.root)}
            for command in queries.listing(view, include_inactive=True)["commands"]
            if command["kind"] in ("file", "template")
        ]
        for key, status, fields in (
            ("commands", "active", ("name", "path", "source", "description")),
            ("shadowed", "shadowed", ("name", "path")),
        ):
            found = [command for command in listed if command["status"] == status]
            assert rows(found, fields) == rows(case[key], fields)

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
            assert result.text == wanted["output"], (wanted, result.error)
